import type { LatentIndex } from "../latent-index.js";
import type { Progress } from "../progress.js";
import { Remote } from "../workers/remote.js";
import { failure, refusal, type Reply } from "./failures.js";
import type { Call } from "./routes.js";

const MOST_WAITING = 64;

/** A call, and a flag that the server sets to make the worker drop it at its next report of progress. */
export type SlowCall = readonly [call: Call, overtaken: Int32Array];

interface Turn {
  readonly call: Call;
  readonly signal: AbortSignal;
  readonly overtaken: Int32Array;
}

/** Whether what one call is working out will serve the other too. */
function serves([name, query]: Call, [otherName, otherQuery]: Call): boolean {
  const [own, other] = [query, otherQuery].map((text) => new URLSearchParams(text));
  const isSlower =
    (name === "map" && otherName !== "map") || (own.has("stability") && !other.has("stability"));
  return own.get("count") === other.get("count") && !isSlower;
}

/** Answers slow calls in turn, on a thread with its own connection, so that searches do not wait for them. */
export class SlowCalls {
  /** Of the call that is running. */
  progress: Progress | undefined;
  readonly #index: LatentIndex;
  #thread: { readonly worker: Remote<SlowCall, Reply>; readonly revision: number } | undefined;
  #last: Promise<unknown> = Promise.resolve();
  /** The call that is running comes first. */
  readonly #turns: Turn[] = [];
  #closed: boolean = false;

  constructor(index: LatentIndex) {
    this.#index = index;
  }

  /** A call whose client has left is not run, and is stopped if another is waiting that it would not serve. */
  async run(call: Call, signal: AbortSignal): Promise<Reply> {
    if (this.#turns.length === MOST_WAITING)
      return refusal("INDEX_BUSY", "Too many slow requests are waiting. Try again in a moment.");
    const overtaken = new Int32Array(new SharedArrayBuffer(4));
    this.#turns.push({ call, signal, overtaken });
    signal.addEventListener("abort", () => this.#overtake());
    this.#overtake();
    const turn = this.#last
      .then(() =>
        signal.aborted || this.#closed
          ? refusal("INDEX_CLOSED", "The request was cancelled.")
          : this.#ask([call, overtaken]),
      )
      .catch(failure)
      .finally(() => {
        this.#turns.shift();
        this.progress = undefined;
      });
    this.#last = turn;
    return turn;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#thread?.worker.close();
  }

  #overtake(): void {
    const [running, ...waiting] = this.#turns;
    const wanted = waiting.filter(({ signal }) => !signal.aborted);
    if (wanted.length > 0 && running.signal.aborted && !wanted.some(({ call }) => serves(running.call, call)))
      Atomics.store(running.overtaken, 0, 1);
  }

  #ask(call: SlowCall): Promise<Reply> {
    const revision = this.#index.revision();
    // Nothing of an older version is of use, and ending its thread frees at once what a collector might keep for long.
    if (this.#thread?.revision !== revision || this.#thread.worker.hasEnded) {
      void this.#thread?.worker.close();
      this.#thread = { worker: new Remote("slow-calls.worker.cjs", this.#index.path), revision };
    }
    return this.#thread.worker.call(call, [], { onProgress: (progress) => (this.progress = progress) });
  }
}
