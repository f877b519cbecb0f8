// The schedules that robfig/cron's standard parser accepts, which is the one the API server uses.

interface CronField {
  readonly label: string;
  readonly min: number;
  readonly max: number;
  /** Names for the values from `min` on. */
  readonly names?: readonly string[];
}

const FIELDS: readonly CronField[] = [
  { label: "minute", min: 0, max: 59 },
  { label: "hour", min: 0, max: 23 },
  { label: "day of the month", min: 1, max: 31 },
  { label: "month", min: 1, max: 12, names: "jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  { label: "day of the week", min: 0, max: 6, names: "sun mon tue wed thu fri sat".split(" ") },
];

export const DESCRIPTORS = ["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];
const EVERY = /^@every [-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|[uµμ]s|ms|s|m|h))+)$/;

export function cronFields(schedule: string): string[] {
  return schedule.split(/\s+/).filter(Boolean);
}

/** What is wrong with a schedule, to follow the schedule in a sentence. Undefined if nothing is. */
export function cronFault(schedule: string): string | undefined {
  if (schedule.startsWith("@")) {
    return DESCRIPTORS.includes(schedule) || EVERY.test(schedule) ? undefined : "is not a descriptor such as @daily";
  }
  const fields = cronFields(schedule);
  if (fields.length !== FIELDS.length) return `has ${fields.length} fields rather than five`;
  for (const [index, field] of FIELDS.entries()) {
    const ranges = fields[index]?.split(",").filter(Boolean);
    const wrong = ranges?.find((range) => !isRange(range, field));
    if (wrong)
      return `has ${JSON.stringify(wrong)} for the ${field.label}, which runs from ${field.min} to ${field.max}`;
  }
  return undefined;
}

function isRange(text: string, field: CronField): boolean {
  const [span = "", step = "1", ...extraSteps] = text.split("/");
  if (extraSteps.length > 0 || !(toNumber(step) > 0)) return false;
  const [low = "", high = low, ...extraBounds] = span.split("-");
  if (low === "*" || low === "?") return true;
  const [start, end] = [toValue(low, field), toValue(high, field)];
  return extraBounds.length === 0 && field.min <= start && start <= end && end <= field.max;
}

function toValue(text: string, { names, min }: CronField): number {
  const index = names?.indexOf(text.toLowerCase()) ?? -1;
  return index < 0 ? toNumber(text) : min + index;
}

function toNumber(text: string): number {
  return /^\+?\d+$/.test(text) ? Number(text) : Number.NaN;
}
