import { isLabelKey, isLabelValue } from "../../src/kube/names.js";
import { isUnquoted, splitTaint, type WrittenTaint } from "../../src/placement/pools/taint-list.js";
import { EFFECTS } from "../../src/placement/taint.js";
import { listWords, nearestWord } from "../../src/rule.js";

export const PARTS = ["key", "value", "effect"] as const;
type Part = (typeof PARTS)[number];

interface Diagnosis {
  /** The first thing that is wrong, and the part that holds it. */
  readonly fault: string;
  readonly part?: Part;
  /** Undefined where there is no telling what was meant. */
  readonly repaired: WrittenTaint | undefined;
  readonly isGuess: boolean;
}

type Step = (taint: WrittenTaint) => Diagnosis | undefined;

/** Each step sees the result of those before it, so that one fix mends all that is wrong with a taint. */
export function diagnose(written: WrittenTaint): Diagnosis | undefined {
  let diagnosis: Diagnosis | undefined;
  for (const step of [splitKey, checkKey, checkValue, checkEffect] satisfies Step[]) {
    const found = step(diagnosis?.repaired ?? written);
    if (found && !found.repaired) return found;
    if (found)
      diagnosis = {
        ...found,
        ...diagnosis,
        repaired: found.repaired,
        isGuess: found.isGuess || diagnosis?.isGuess === true,
      };
  }
  return diagnosis;
}

function splitKey(taint: WrittenTaint): Diagnosis | undefined {
  const { key, value, effect } = taint;
  if (key === undefined || !/[=:]/.test(key)) return undefined;
  const inKey = splitTaint(key);
  const agrees = (inside: string, outside: string | undefined) => inside === "" || outside === "" || inside === outside;
  return {
    fault: `the taint key ${JSON.stringify(key)} holds a value or an effect`,
    part: "key",
    repaired: {
      ...taint,
      key: inKey.key,
      value: value === "" ? inKey.value : value,
      effect: effect === "" ? inKey.effect : effect,
    },
    isGuess: !agrees(inKey.value, value) || !agrees(inKey.effect, effect),
  };
}

function checkKey(taint: WrittenTaint): Diagnosis | undefined {
  return taint.key === "" ? unreadable("the taint has no key", "key") : checkText(taint, "key", isLabelKey);
}

function checkValue(taint: WrittenTaint): Diagnosis | undefined {
  return checkText(taint, "value", isLabelValue);
}

function checkText(
  taint: WrittenTaint,
  part: "key" | "value",
  isValid: (text: string) => boolean,
): Diagnosis | undefined {
  const text = taint[part];
  if (text === undefined) return undefined;
  if (isValid(text)) {
    const fault = `the taint ${part} ${text} is not a string`;
    return isUnquoted(taint.field.at(part)) ? { fault, part, repaired: taint, isGuess: false } : undefined;
  }
  const fault = `${JSON.stringify(text)} is not a valid taint ${part} (up to 63 letters, digits, "-", "_" or ".", with a letter or digit at each end${part === "key" ? ", after an optional DNS prefix and slash" : ""})`;
  if (!isValid(text.trim())) return unreadable(fault, part);
  return { fault, part, repaired: { ...taint, [part]: text.trim() }, isGuess: false };
}

function checkEffect(taint: WrittenTaint): Diagnosis | undefined {
  const { effect } = taint;
  if (effect === undefined || EFFECTS.includes(effect)) return undefined;
  const choices = listWords(EFFECTS, "or");
  if (effect === "") return unreadable(`the taint has no effect (${choices})`, "effect");
  const fault = `the taint effect ${JSON.stringify(effect)} is not ${choices}`;
  const letters = effect.replace(/[-_\s]/g, "");
  const meant = nearestWord(letters, EFFECTS);
  if (!meant) return unreadable(fault, "effect");
  return {
    fault,
    part: "effect",
    repaired: { ...taint, effect: meant },
    isGuess: meant.toLowerCase() !== letters.toLowerCase(),
  };
}

function unreadable(fault: string, part: Part): Diagnosis {
  return { fault, part, repaired: undefined, isGuess: true };
}
