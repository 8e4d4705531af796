import type { Handler, Remote } from "./remote.js";

/** Tasks that a worker holds at once, so that it has the next at hand while the calling thread is busy. */
const DEPTH = 16;

/** Shares tasks between the calling thread and workers that serve the same handler. */
export class TaskPool<Task, Result> {
  readonly #spawn: () => Remote<Task, Result>;
  readonly #handler: Handler<Task, Result>;
  readonly #workers: Remote<Task, Result>[] = [];
  #workersLeft: number;

  constructor(spawn: () => Remote<Task, Result>, threads: number, handler: Handler<Task, Result>) {
    this.#spawn = spawn;
    this.#handler = handler;
    this.#workersLeft = threads - 1;
  }

  /** Runs a task on a worker that has room, else here. Workers start only for tasks that are `worthSharing`. */
  async run(task: Task, worthSharing: boolean): Promise<Result> {
    const worker =
      this.#workers.find(({ unanswered }) => unanswered === 0) ??
      (worthSharing ? this.startWorker() : undefined) ??
      this.#workers.find(({ unanswered }) => unanswered < DEPTH);
    return worker ? worker.call(task) : (await this.#handler(task, () => undefined))[0];
  }

  /** Starts one more worker, if there may be one. A job that is known to be large does so ahead of its first task. */
  startWorker(): Remote<Task, Result> | undefined {
    if (this.#workersLeft === 0) return undefined;
    this.#workersLeft--;
    this.#workers.push(this.#spawn());
    return this.#workers.at(-1);
  }

  close(): void {
    this.#workersLeft = 0;
    for (const worker of this.#workers.splice(0)) void worker.close();
  }
}
