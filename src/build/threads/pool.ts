import { Thread } from "../../workers/thread.js";
import { BuildTasks, type BuildThread } from "./tasks.js";

/** A worker with fewer unfinished tasks than this counts as free to take another. */
const MAX_BACKLOG = 3;

/**
 * The worker threads of one write to an index. Small jobs run on the calling thread, as do all jobs if only
 * one thread is allowed.
 */
export class Pool {
  readonly size: number;
  readonly #workers: Map<string | number, BuildThread> = new Map();
  readonly #shared: BuildThread[] = [];

  constructor(size: number) {
    this.size = size;
  }

  /**
   * Returns the worker dedicated to a job, and starts it if necessary. For a small job, or in a pool of size
   * 1, returns a runner on the calling thread instead.
   */
  threadFor(job: "reader" | "builder" | "solver" | number, isLarge: boolean = true): BuildThread {
    if (!isLarge || this.size === 1) return new Thread(new BuildTasks());
    const worker = this.#workers.get(job) ?? new Thread<BuildTasks>("tasks.worker.cjs");
    this.#workers.set(job, worker);
    return worker;
  }

  /**
   * Returns a thread for a short task: the calling thread for "small", and otherwise a shared worker. "heavy"
   * tasks may start `size` workers. "light" tasks start one fewer, which leaves a core for other jobs and
   * saves a worker the cost of compiling its code.
   */
  sharedThread(load: "small" | "light" | "heavy"): BuildThread {
    if (load === "small" || this.size === 1) return this.threadFor(0, false);
    const shared = this.#shared;
    const free = shared.find(({ backlog }) => backlog < MAX_BACKLOG);
    if (!free && shared.length < this.size - Number(load === "light"))
      shared.push(this.threadFor(shared.length));
    return free ?? shared.reduce((a, b) => (b.backlog < a.backlog ? b : a));
  }

  /** Terminates every worker except `keep`. */
  close(keep?: BuildThread): void {
    for (const worker of this.#workers.values()) if (worker !== keep) worker.close();
  }
}
