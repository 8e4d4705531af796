import type { LatentIndex } from "../latent-index.js";
import { Remote } from "../workers/remote.js";
import { failure, refusal, type Reply } from "./failures.js";
import type { Call } from "./routes.js";

const MOST_WAITING = 64;

/** Answers slow calls in turn, on a thread with its own connection, so that searches do not wait for them. */
export class SlowCalls {
  readonly #index: LatentIndex;
  #thread: { readonly worker: Remote<Call, Reply>; readonly revision: number } | undefined;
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
    await this.#thread?.worker.close();
  }

  #ask(call: Call): Promise<Reply> {
    const revision = this.#index.revision();
    // Nothing of an older version is of use, and ending its thread frees at once what a collector might keep for long.
    if (this.#thread?.revision !== revision || this.#thread.worker.hasEnded) {
      void this.#thread?.worker.close();
      this.#thread = { worker: new Remote("slow-calls.worker.cjs", this.#index.path), revision };
    }
    return this.#thread.worker.call(call);
  }
}
