import { setTimeout as sleep } from "node:timers/promises";
import type { Workflow } from "./inputs.js";

const PAGE_SIZE = 100;
const MAX_PAGES = 100;
const MAX_TRIES = 3;
const MAX_WAIT_SECONDS = 90;
const REQUEST_TIMEOUT_MS = 30_000;

/** The REST API of one repository. A refusal throws an Error that says why. */
export class GitHubApi {
  constructor(private readonly workflow: Pick<Workflow, "apiUrl" | "repository" | "token">) {}

  async get<T>(path: string): Promise<T> {
    return (await this.request("GET", path)).json() as Promise<T>;
  }

  async list<T>(path: string): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; page <= MAX_PAGES; page++) {
      const response = await this.request("GET", `${path}?per_page=${PAGE_SIZE}&page=${page}`);
      items.push(...((await response.json()) as T[]));
      if (!response.headers.get("link")?.includes('rel="next"')) break;
    }
    return items;
  }

  async post(path: string, body: object): Promise<void> {
    await this.request("POST", path, body);
  }

  private async request(method: string, path: string, body?: object): Promise<Response> {
    const { apiUrl, repository, token } = this.workflow;
    for (let attempt = 1; ; attempt++) {
      const response = await fetch(`${apiUrl}/repos/${repository}/${path}`, {
        method,
        headers: {
          accept: "application/vnd.github+json",
          "content-type": "application/json",
          "user-agent": "kubemend",
          "x-github-api-version": "2022-11-28",
          ...(token && { authorization: `Bearer ${token}` }),
        },
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
      });
      if (response.ok) return response;
      const detail = /"message"\s*:\s*"([^"]*)"/.exec(await response.text())?.[1] ?? response.statusText;
      const wait = secondsToWait(response, detail);
      if (wait === undefined || wait > MAX_WAIT_SECONDS || attempt === MAX_TRIES) {
        throw new Error(`GitHub answered ${response.status} (${detail})${adviceOn(response.status, wait)}`);
      }
      await sleep(wait * 1000);
    }
  }
}

/** Undefined unless the refusal is a rate limit. GitHub asks for a minute where it names no time. */
function secondsToWait({ status, headers }: Response, detail: string): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const retryAfter = headers.get("retry-after");
  if (retryAfter !== null) return Number(retryAfter) || 0;
  if (headers.get("x-ratelimit-remaining") === "0") {
    return Math.max(Number(headers.get("x-ratelimit-reset")) - Date.now() / 1000, 0) + 1;
  }
  return status === 429 || /rate limit/i.test(detail) ? 60 : undefined;
}

function adviceOn(status: number, wait: number | undefined): string {
  if (wait !== undefined) return "; the rate limit did not lift in time";
  return status === 403
    ? "; the token is read-only, as on pull requests from forks, or lacks `pull-requests: write`"
    : "";
}
