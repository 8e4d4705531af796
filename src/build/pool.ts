import type { Analysis } from "../text/analyser.js";
import { Thread } from "../workers/thread.js";
import { type BuildThread, createTasks } from "./tasks.js";

/** A worker with fewer tasks than this has room for another. */
const BACKLOG = 3;
const LOOK_MILLISECONDS = 200;

/** The threads of one write. With one thread allowed, or for small work, tasks run on the calling thread. */
export class Pool {
  readonly size: number;
  readonly #expected: Analysis;
  /** The workers that share tasks, and all that have been started. */
  readonly #shared: BuildThread[] = [];
  readonly #started: BuildThread[] = [];
  readonly #dedicated: Partial<Record<"builder" | "reader", BuildThread>> = {};
  #lastLook: { wall: number; cpu: number } | undefined;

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

  /** The one thread that holds a large corpus's partitions, or that reads large files of records. */
  dedicated(job: "builder" | "reader", isLarge: boolean): BuildThread {
    return isLarge ? (this.#dedicated[job] ??= this.own(true)) : this.own(false);
  }

  /** Starts the workers that a large first build is sure to need. */
  warmUp(): void {
    this.any(true);
    this.dedicated("builder", true);
  }

  /** A thread for a short task. */
  any(isLarge: boolean): BuildThread {
    if (!isLarge || this.size === 1) return this.own(false);
    const free = this.#shared.find(({ backlog }) => backlog < BACKLOG);
    if (!free && this.#mayGrow()) this.#shared.push(this.own(true));
    return free ?? this.#shared.reduce((a, b) => (b.backlog < a.backlog ? b : a));
  }

  /** A worker has to start and to compile its code anew, so the last one is added only if half a core has stayed idle. */
  #mayGrow(): boolean {
    if (this.#shared.length !== this.size - 1) return this.#shared.length < this.size;
    const { user, system } = process.cpuUsage();
    const now = { wall: performance.now(), cpu: (user + system) / 1000 };
    const { wall, cpu } = (this.#lastLook ??= now);
    if (now.wall - wall < LOOK_MILLISECONDS) return false;
    this.#lastLook = now;
    return (now.cpu - cpu) / (now.wall - wall) < this.size - 0.5;
  }

  /** Ends the workers, apart from those to `keep`. */
  close(...keep: BuildThread[]): void {
    for (const worker of this.#started) if (!keep.includes(worker)) worker.close();
  }
}
