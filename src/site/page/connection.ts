// The page's line to the worker.
import { type Call, MANIFEST, type Manifest, type Reply, type Request } from "../messages.js";
import type { SearchError } from "./api.js";

export function failure(code: string, message: string): SearchError {
  return Object.assign(new Error(message), { name: "LatentError", code });
}

export async function fetchManifest(): Promise<Manifest> {
  const url = new URL(MANIFEST, import.meta.url);
  try {
    const response = await fetch(url, { cache: "no-cache", signal: AbortSignal.timeout(30_000) });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return (await response.json()) as Manifest;
  } catch (cause) {
    throw failure("UNREADABLE", `Could not load ${url.href}: ${(cause as Error).message}. Try again.`);
  }
}

/** One export's worker. */
export class Connection {
  readonly manifest: Manifest;
  /** Set once the worker has failed or been closed. */
  ended: SearchError | undefined;
  readonly #worker: Worker;
  readonly #waiting: Map<number, (reply: Omit<Reply, "number">) => void> = new Map();
  #calls: number = 0;

  constructor(manifest: Manifest) {
    const url = new URL(`${manifest.data}/worker.js`, import.meta.url);
    this.manifest = manifest;
    this.#worker = new Worker(url);
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>): void => this.#waiting.get(data.number)?.(data);
    this.#worker.onerror = (): void => this.close(`Could not load ${url.href}. Try again.`);
  }

  async ask<Result>(call: Call, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    if (this.ended) throw this.ended;
    const number = this.#calls++;
    let withdraw = (): void => undefined;
    try {
      const { result, error } = await new Promise<Omit<Reply, "number">>((resolve) => {
        withdraw = (): void => {
          this.#worker.postMessage({ number } satisfies Request);
          resolve({});
        };
        signal?.addEventListener("abort", withdraw);
        this.#waiting.set(number, resolve);
        this.#worker.postMessage({ number, call } satisfies Request);
      });
      signal?.throwIfAborted();
      if (error) throw failure(error.code, error.message);
      return result as Result;
    } finally {
      signal?.removeEventListener("abort", withdraw);
      this.#waiting.delete(number);
    }
  }

  close(message: string): void {
    const error = (this.ended = failure("UNREADABLE", message));
    this.#worker.terminate();
    for (const settle of this.#waiting.values()) settle({ error });
  }
}
