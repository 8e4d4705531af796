import { Thread } from "../../workers/thread.js";
import { BuildTasks, type BuildThread } from "./tasks.js";

/** A worker with fewer tasks than this has room for another. */
const BACKLOG = 3;

/** The threads of one write. Small work runs on the calling thread, and so does all work if only one thread is allowed. */
export class Pool {
  readonly size: number;
  readonly #workers: Map<string | number, BuildThread> = new Map();
  readonly #shared: BuildThread[] = [];

  constructor(size: number) {
    this.size = size;
  }

  /** The worker that has one job to itself, or new tasks on this thread if the job is not large. */
  threadFor(job: "reader" | "builder" | "solver" | number, isLarge: boolean = true): BuildThread {
    if (!isLarge || this.size === 1) return new Thread(new BuildTasks());
    const worker = this.#workers.get(job) ?? new Thread<BuildTasks>("tasks.worker.cjs");
    this.#workers.set(job, worker);
    return worker;
  }

  /** A thread for a short task. Each worker compiles its code anew, so `light` tasks leave one core to the other jobs. */
  share(load: "small" | "light" | "heavy"): BuildThread {
    if (load === "small" || this.size === 1) return this.threadFor(0, false);
    const shared = this.#shared;
    const free = shared.find(({ backlog }) => backlog < BACKLOG);
    if (!free && shared.length < this.size - Number(load === "light"))
      shared.push(this.threadFor(shared.length));
    return free ?? shared.reduce((a, b) => (b.backlog < a.backlog ? b : a));
  }

  /** Ends the workers, apart from one to `keep`. */
  close(keep?: BuildThread): void {
    for (const worker of this.#workers.values()) if (worker !== keep) worker.close();
  }
}
