import { on, once } from "node:events";
import { type MessagePort, parentPort, type Worker, workerData } from "node:worker_threads";
import { type ErrorCode, LatentError } from "../errors.js";
import type { JobOptions, Progress } from "../progress.js";
import { startWorker } from "./threads.js";

/** A long job that hands out its result in pieces. Shared memory in a piece is not copied. */
export type Producer<Input, Piece> = (input: Input, job: JobOptions) => AsyncIterable<Piece>;

type Message<Piece> =
  { piece: Piece } | { progress: Progress } | { failure: [ErrorCode, string] } | { end: true };

/** Runs a producer on a thread of its own. The thread starts at once; ending it frees all the memory that it took. */
export class RemoteProducer<Input, Piece> {
  readonly #worker: Worker;
  /** The pieces that the caller has finished with. */
  readonly #taken: Int32Array = new Int32Array(new SharedArrayBuffer(4));
  readonly #messages: AsyncIterable<unknown[]>;

  /** `script` calls `serveProducer`. */
  constructor(script: string) {
    this.#worker = startWorker(script, this.#taken);
    this.#messages = on(this.#worker, "message", { close: ["exit"] });
    // The iterator stops listening after the first error.
    this.#worker.on("error", () => undefined);
  }

  /** Starts the job, and gives `buffers` away to it. */
  start(input: Input, buffers: ArrayBuffer[], job: JobOptions): AsyncIterable<Piece> {
    this.#worker.postMessage([input, job.threads], buffers);
    return this.#pieces(job);
  }

  close(): void {
    void this.#worker.terminate();
  }

  async *#pieces({ onProgress, signal }: JobOptions): AsyncGenerator<Piece> {
    for await (const [message] of this.#messages as AsyncIterable<[Message<Piece>]>) {
      signal?.throwIfAborted();
      if ("end" in message) return;
      if ("failure" in message) throw new LatentError(...message.failure);
      if ("progress" in message) onProgress?.(message.progress);
      else {
        yield message.piece;
        Atomics.add(this.#taken, 0, 1);
        Atomics.notify(this.#taken, 0);
      }
    }
    throw new Error("A worker thread ended before its job.");
  }
}

/** The body of a RemoteProducer's thread. It works at most `ahead` pieces ahead of the one that the caller holds. */
export async function serveProducer<Input, Piece>(
  produce: Producer<Input, Piece>,
  ahead: number,
): Promise<void> {
  const [port, taken] = [parentPort as MessagePort, workerData as Int32Array];
  const post = (message: Message<Piece>): void => port.postMessage(message);
  const [[input, threads]] = (await once(port, "message")) as [[Input, number | undefined]];
  try {
    let sent = 0;
    for await (const piece of produce(input, { threads, onProgress: (progress) => post({ progress }) })) {
      post({ piece });
      Atomics.wait(taken, 0, ++sent - ahead - 1);
    }
    post({ end: true });
  } catch (error) {
    if (!(error instanceof LatentError)) throw error;
    post({ failure: [error.code, error.message] });
  }
}
