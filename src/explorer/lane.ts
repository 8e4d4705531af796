import { once } from "node:events";
import type { Worker } from "node:worker_threads";
import type { LatentIndex } from "../api/latent-index.js";
import { startWorker } from "../workers/threads.js";
import { failure, refusal, type Reply } from "./failures.js";
import type { Call } from "./routes.js";

const MOST_WAITING = 64;

/** Answers slow calls in turn, on a thread with its own connection, so that searches do not wait for them. */
export class Lane {
  readonly #index: LatentIndex;
  #thread: { readonly worker: Worker; readonly revision: number } | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #waiting: number = 0;
  #closed: boolean = false;

  constructor(index: LatentIndex) {
    this.#index = index;
  }

  /** A call whose client has left by its turn is not run. */
  async run(call: Call, signal: AbortSignal): Promise<Reply> {
    if (this.#waiting === MOST_WAITING)
      return refusal("INDEX_BUSY", "Too many slow requests are waiting. Try again in a moment.");
    this.#waiting++;
    const turn = this.#last
      .then(() =>
        signal.aborted || this.#closed
          ? refusal("INDEX_CLOSED", "The request was cancelled.")
          : this.#ask(call),
      )
      .catch(failure)
      .finally(() => this.#waiting--);
    this.#last = turn;
    return turn;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#thread?.worker.terminate();
  }

  async #ask(call: Call): Promise<Reply> {
    const revision = this.#index.revision();
    // Nothing of an older version is of use, and ending its thread frees at once what a collector might keep for long.
    if (this.#thread?.revision !== revision) {
      void this.#thread?.worker.terminate();
      const worker = startWorker("lane.worker.cjs", this.#index.path);
      worker.on("error", () => {
        if (this.#thread?.worker === worker) this.#thread = undefined;
      });
      this.#thread = { worker, revision };
    }
    this.#thread.worker.postMessage([0, call]);
    const [[, reply]] = (await once(this.#thread.worker, "message")) as [[number, Reply]];
    return reply;
  }
}
