// The page's side of the message channel to the search worker.
import {
  type Call,
  MANIFEST,
  type Manifest,
  FETCH_TIMEOUT_MILLISECONDS,
  type Reply,
  type Request,
} from "../messages.js";
import type { SearchError } from "./api.js";

export function failure(code: string, message: string): SearchError {
  return Object.assign(new Error(message), { name: "LatentError", code });
}

export async function fetchManifest(): Promise<Manifest> {
  const url = new URL(MANIFEST, import.meta.url);
  try {
    const response = await fetch(url, {
      cache: "no-cache",
      signal: AbortSignal.timeout(FETCH_TIMEOUT_MILLISECONDS),
    });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return (await response.json()) as Manifest;
  } catch (cause) {
    throw failure("UNREADABLE", `Could not load ${url.href}: ${(cause as Error).message}. Try again.`);
  }
}

/** A connection to the web worker that searches one export. */
export class Connection {
  readonly manifest: Manifest;
  /** The error that ended this connection, once its worker has failed to load or has been closed. */
  ended: SearchError | undefined;
  /**
   * The worker. The first call starts it, and the constructor does not, so that a retry never waits on a
   * request for the worker's script that had already stalled.
   */
  #worker: Worker | undefined;
  readonly #waiting: Map<number, (reply: Omit<Reply, "number">) => void> = new Map();
  #startTimer: ReturnType<typeof setTimeout> | undefined;
  #calls: number = 0;

  constructor(manifest: Manifest) {
    this.manifest = manifest;
  }

  #start(): Worker {
    const url = new URL(`${this.manifest.data}/worker.js`, import.meta.url);
    const worker = new Worker(url);
    const fail = (): void => this.close(`Could not load ${url.href}. Try again.`);
    // A browser has no timeout for loading a worker's script, so set one.
    this.#startTimer = setTimeout(fail, FETCH_TIMEOUT_MILLISECONDS);
    worker.onerror = fail;
    worker.onmessage = ({ data }: MessageEvent<Reply>): void => {
      clearTimeout(this.#startTimer);
      this.#waiting.get(data.number)?.(data);
    };
    return worker;
  }

  async ask<Result>(call: Call, signal?: AbortSignal): Promise<Result> {
    signal?.throwIfAborted();
    if (this.ended) throw this.ended;
    const worker = (this.#worker ??= this.#start());
    const number = this.#calls++;
    let cancel = (): void => undefined;
    try {
      const { result, error } = await new Promise<Omit<Reply, "number">>((resolve) => {
        cancel = (): void => {
          worker.postMessage({ number } satisfies Request);
          resolve({});
        };
        signal?.addEventListener("abort", cancel);
        this.#waiting.set(number, resolve);
        worker.postMessage({ number, call } satisfies Request);
      });
      signal?.throwIfAborted();
      if (error) throw failure(error.code, error.message);
      return result as Result;
    } finally {
      signal?.removeEventListener("abort", cancel);
      this.#waiting.delete(number);
    }
  }

  close(message: string): void {
    const error = failure("UNREADABLE", message);
    this.ended = error;
    clearTimeout(this.#startTimer);
    this.#worker?.terminate();
    for (const settle of this.#waiting.values()) settle({ error });
  }
}
