import { withWordedNotes } from "../mentions.js";
import type { JobOptions } from "../progress.js";
import { untilAborted } from "./context.js";
import type { IndexHandle } from "./handle.js";
import { JobThread } from "./job-thread.js";
import type { READS } from "./reads.js";
import { type Arguments, type Result, runJob } from "./run.js";

/** An abort must wait for a job that writes files, to learn whether it has. */
function writesFiles(name: string, values: readonly unknown[]): boolean {
  const { out, report } = (values.at(-1) ?? {}) as { out?: string; report?: string };
  return name.startsWith("export") || (out ?? report) !== undefined;
}

/** Runs an index's long reads in turn. In the background they share one thread, which keeps what they have worked out. */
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
      return withWordedNotes(await runJob(name, values, { index: this.#index, signal, onProgress }));
    const work = this.#thread().run(name, values, { signal, onProgress });
    return withWordedNotes(await (writesFiles(name, values) ? work : untilAborted(work, signal)));
  }

  /** The reads that have been asked for still finish. */
  close(): void {
    this.#current?.thread.retire();
  }

  /** Nothing of an older version is of use, and ending its thread frees at once what a collector might keep for long. */
  #thread(): JobThread {
    const revision = this.#index.revision();
    if (this.#current?.revision !== revision || !this.#current.thread.isUsable) {
      this.close();
      this.#current = { thread: new JobThread(this.#index, { reads: true }), revision };
    }
    return this.#current.thread;
  }
}
