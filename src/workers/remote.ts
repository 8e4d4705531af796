// The request–response protocol for worker threads. The caller posts a request; the worker may report
// progress, and then posts a result or a failure. A worker answers its requests one at a time, in order.
import type { Readable, Writable } from "node:stream";
import { type MessagePort, parentPort, type Worker } from "node:worker_threads";
import { asLatentError } from "../errors.js";
import type { JobOptions, Progress } from "../progress.js";
import { type Failure, toError, toFailure } from "./failure.js";
import { startWorker } from "./threads.js";

/**
 * A worker's reply: the result, and any of its buffers that can be transferred to the caller instead of
 * copied.
 */
export type Answer<Result> = [result: Result, buffers?: ArrayBuffer[]];
export type Handler<Request, Result> = (
  request: Request,
  onProgress: (progress: Progress) => void,
) => Answer<Result> | Promise<Answer<Result>>;

type Message<Result> = { result: Result } | { progress: Progress } | { failure: Failure };

interface Call<Result> {
  readonly job: JobOptions;
  readonly resolve: (result: Result) => void;
  readonly reject: (error: unknown) => void;
}

/**
 * The caller's handle on a worker thread whose script calls `serve`. The thread starts on construction, and
 * closing it frees all its memory.
 */
export class Remote<Request, Result> {
  readonly #worker: Worker;
  readonly #calls: Call<Result>[] = [];
  /** The error that explains why the thread ended, or undefined while it is running. */
  #endError: Error | undefined;

  /** Starts `script` on a worker thread. If `input` is given, it is piped to the thread's standard input. */
  constructor(script: string, workerData?: unknown, input?: Readable) {
    this.#worker = startWorker(script, { workerData, stdin: input !== undefined })
      .on("message", (message: Message<Result>) => this.#receive(message))
      .on("error", (error) => this.#fail(error))
      .on("exit", () => this.#fail(new Error("It ended before its job.")));
    this.#worker.unref();
    input?.on("error", (error) => this.#fail(error)).pipe(this.#worker.stdin as Writable);
    this.#worker.on("exit", () => input?.destroy());
  }

  get unanswered(): number {
    return this.#calls.length;
  }

  get hasEnded(): boolean {
    return this.#endError !== undefined;
  }

  /**
   * Sends a request to the worker, transferring `buffers` with it, and resolves to the result. If the job is
   * aborted, the promise rejects at the worker's next progress report.
   */
  call(request: Request, buffers: (ArrayBuffer | MessagePort)[] = [], job: JobOptions = {}): Promise<Result> {
    const answer = new Promise<Result>((resolve, reject) => {
      if (this.#endError) return reject(this.#endError);
      this.#worker.postMessage(request, buffers);
      this.#calls.push({ job, resolve, reject });
      this.#worker.ref();
    });
    // The caller may await other promises first, so stop an early failure from being an unhandled rejection.
    answer.catch(() => undefined);
    return answer;
  }

  /** Terminates the worker thread. Any calls that are still unanswered are rejected. */
  async close(): Promise<void> {
    await this.#worker.terminate();
  }

  #receive(message: Message<Result>): void {
    if ("result" in message) this.#calls.shift()?.resolve(message.result);
    else if ("failure" in message)
      this.#calls.shift()?.reject(asLatentError("A worker thread", toError(message.failure)));
    else {
      const call = this.#calls.at(0);
      try {
        call?.job.onProgress?.(message.progress);
        call?.job.signal?.throwIfAborted();
      } catch (error) {
        call?.reject(error);
      }
    }
    // An idle thread does not keep the process alive.
    if (this.#calls.length === 0) this.#worker.unref();
  }

  #fail(cause: unknown): void {
    this.#endError ??= asLatentError("A worker thread", cause);
    for (const { reject } of this.#calls.splice(0)) reject(this.#endError);
  }
}

/**
 * Runs in a worker thread, and answers the requests of its `Remote` with `handler`, one at a time and in
 * order.
 */
export function serve<Request, Result>(handler: Handler<Request, Result>): void {
  const port = parentPort as MessagePort;
  const post = (message: Message<Result>, buffers?: ArrayBuffer[]): void =>
    port.postMessage(message, buffers);
  let previous = Promise.resolve();
  port.on("message", (request: Request) => {
    previous = previous
      .then(() => handler(request, (progress) => post({ progress })))
      .then(([result, buffers]) => post({ result }, buffers))
      .catch((error: unknown) => post({ failure: toFailure(error) }));
  });
}
