import type { Analysis } from "../text/analyser.js";
import { Thread } from "../workers/thread.js";
import { type BuildThread, createTasks } from "./tasks.js";

/** A worker with fewer tasks than this has room for another. */
const BACKLOG = 4;

/** The threads of one write. With one thread allowed, or for small work, tasks run on the calling thread. */
export class Pool {
  readonly size: number;
  readonly #expected: Analysis;
  /** The workers that share tasks, and all that have been started. */
  readonly #shared: BuildThread[] = [];
  readonly #started: BuildThread[] = [];
  #reader: BuildThread | undefined;

  constructor(size: number, expected: Analysis) {
    this.size = size;
    this.#expected = expected;
  }

  /** A thread for one long job. */
  own(isLarge: boolean): BuildThread {
    if (!isLarge || this.size === 1) return new Thread(createTasks(this.#expected));
    const worker = new Thread<ReturnType<typeof createTasks>>("tasks.worker.cjs", this.#expected);
    this.#started.push(worker);
    return worker;
  }

  /** The thread that is to hold a large corpus's partitions. It shares in the other tasks too. */
  get first(): BuildThread {
    return (this.#shared[0] ??= this.own(true));
  }

  /** The thread that reads files of records, one after another. */
  reader(isLarge: boolean): BuildThread {
    return isLarge ? (this.#reader ??= this.own(true)) : this.own(false);
  }

  /** A thread for a short task. Each worker costs its start and its compiler's time, so one is added only when all are behind. */
  any(isLarge: boolean): BuildThread {
    if (!isLarge) return this.own(false);
    const free = [this.first, ...this.#shared].find(({ backlog }) => backlog < BACKLOG);
    if (!free && this.#shared.length < this.size) this.#shared.push(this.own(true));
    return free ?? this.#shared.reduce((a, b) => (b.backlog < a.backlog ? b : a));
  }

  /** Ends the workers, apart from those to `keep`. */
  close(...keep: BuildThread[]): void {
    for (const worker of this.#started) if (!keep.includes(worker)) worker.close();
  }
}
