import { withFormattedNotes } from "../mentions.js";
import type { JobOptions } from "../progress.js";
import { untilAborted } from "./context.js";
import type { IndexHandle } from "./handle.js";
import { JobThread } from "./job-thread.js";
import type { READS } from "./reads.js";
import { type Arguments, type Result, runJob } from "./run.js";

/**
 * Returns true if a job writes output files. An aborted call must wait for such a job to end, to learn
 * whether the files were written.
 */
function writesFiles(name: string, values: readonly unknown[]): boolean {
  const { out, report } = (values.at(-1) ?? {}) as { out?: string; report?: string };
  return name.startsWith("export") || (out ?? report) !== undefined;
}

/**
 * Runs an index's long read-only jobs. Unless the `background` option is false, they run one at a time on a
 * shared worker, which caches its results between jobs.
 */
export class LongReader {
  readonly #index: IndexHandle;
  readonly #isInBackground: boolean;
  #current: { readonly thread: JobThread; readonly revision: number } | undefined;

  constructor(index: IndexHandle, isInBackground: boolean) {
    this.#index = index;
    this.#isInBackground = isInBackground;
  }

  async run<Name extends keyof typeof READS>(
    name: Name,
    values: Arguments<Name>,
    { signal, onProgress }: JobOptions,
  ): Promise<Result<Name>> {
    if (!this.#isInBackground)
      return withFormattedNotes(await runJob(name, values, { index: this.#index, signal, onProgress }));
    const work = this.#thread().run(name, values, { signal, onProgress });
    return withFormattedNotes(await (writesFiles(name, values) ? work : untilAborted(work, signal)));
  }

  /** Ends the worker, after the reads that have already been requested have finished. */
  close(): void {
    this.#current?.thread.retire();
  }

  /**
   * Returns the worker, and replaces it if the index has changed. Its caches are then useless, and ending the
   * thread frees their memory at once, whereas the garbage collector might keep it for a long time.
   */
  #thread(): JobThread {
    const revision = this.#index.revision();
    if (this.#current?.revision !== revision || !this.#current.thread.isUsable) {
      this.close();
      this.#current = { thread: new JobThread(this.#index, { reads: true }), revision };
    }
    return this.#current.thread;
  }
}
