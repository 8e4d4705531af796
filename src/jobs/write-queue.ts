// The writes to one open index take turns. The code that writes is loaded with the first of them.
import type { IndexHandle } from "./handle.js";
import { untilAborted } from "./context.js";
import type { Writer } from "./writer.js";

export class WriteQueue {
  readonly #index: IndexHandle;
  readonly #isInBackground: boolean;
  #writer: Writer | undefined;
  /** This promise ends with the last write that has been asked for. */
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(index: IndexHandle, isInBackground: boolean) {
    this.#index = index;
    this.#isInBackground = isInBackground;
  }

  /** An abort ends the wait for a turn at once. After that the write itself must say whether it was in time. */
  async run<Value>(task: (writer: Writer) => Promise<Value>, signal?: AbortSignal): Promise<Value> {
    const wait = untilAborted(this.#lastTurn, signal);
    const turn = this.#inTurn(async () => {
      const { Writer } = await import("./writer.js");
      return task(
        (this.#writer ??= new Writer(this.#index, this.#isInBackground, (other) => this.#inTurn(other))),
      );
    });
    await wait;
    return turn;
  }

  /** The promise rejects if work in the background has failed. */
  async idle(signal?: AbortSignal): Promise<void> {
    await untilAborted(this.#drain(), signal);
    if (this.#writer?.failure) throw this.#writer.failure;
  }

  /** The writes that were asked for finish first. A refit in the background does too, if `keepsRefit` is set. */
  async close({ keepsRefit }: { readonly keepsRefit: boolean }): Promise<void> {
    await this.#lastTurn;
    if (!keepsRefit) this.#writer?.stopRefit();
    await this.#drain();
    this.#writer?.close();
  }

  #inTurn<Value>(task: () => Promise<Value>): Promise<Value> {
    const turn = this.#lastTurn.then(task);
    this.#lastTurn = turn.catch(() => undefined);
    return turn;
  }

  async #drain(): Promise<void> {
    for (let seen; seen !== this.#lastTurn || this.#writer?.background;) {
      await (seen = this.#lastTurn);
      await this.#writer?.background;
    }
  }
}
