// Runs the writes to one open index one at a time, in order. The code for writing is loaded on the first
// write.
import type { IndexHandle } from "./handle.js";
import { untilAborted } from "./context.js";
import type { Writer } from "./writer.js";

export class WriteQueue {
  readonly #index: IndexHandle;
  readonly #isInBackground: boolean;
  #writer: Writer | undefined;
  /** Resolves when the last write in the queue has ended. It never rejects. */
  #tail: Promise<unknown> = Promise.resolve();

  constructor(index: IndexHandle, isInBackground: boolean) {
    this.#index = index;
    this.#isInBackground = isInBackground;
  }

  /**
   * Queues a write. An abort rejects the call at once while the write is waiting in the queue. Once the write
   * has started, the call settles as the write does, and so resolves if the abort came too late.
   */
  async run<Value>(task: (writer: Writer) => Promise<Value>, signal?: AbortSignal): Promise<Value> {
    const wait = untilAborted(this.#tail, signal);
    const queued = this.#enqueue(async () => {
      const { Writer } = await import("./writer.js");
      this.#writer ??= new Writer(this.#index, this.#isInBackground, (other) => this.#enqueue(other));
      return task(this.#writer);
    });
    await wait;
    return queued;
  }

  /** Waits for all queued writes and background work to end. Rejects if the background work has failed. */
  async idle(signal?: AbortSignal): Promise<void> {
    await untilAborted(this.#drain(), signal);
    if (this.#writer?.failure) throw this.#writer.failure;
  }

  /**
   * Waits for the queued writes, and closes the writer. A background refit is allowed to finish if
   * `keepsRefit` is true, and is aborted otherwise.
   */
  async close({ keepsRefit }: { readonly keepsRefit: boolean }): Promise<void> {
    await this.#tail;
    if (!keepsRefit) this.#writer?.stopRefit();
    await this.#drain();
    this.#writer?.close();
  }

  #enqueue<Value>(task: () => Promise<Value>): Promise<Value> {
    const queued = this.#tail.then(task);
    this.#tail = queued.catch(() => undefined);
    return queued;
  }

  async #drain(): Promise<void> {
    for (let seen; seen !== this.#tail || this.#writer?.background;) {
      seen = this.#tail;
      await seen;
      await this.#writer?.background;
    }
  }
}
