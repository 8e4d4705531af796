import { parentPort, type Worker } from "node:worker_threads";

/** Does one task. The second item lists buffers of the result that may move to the caller without a copy. */
export type TaskHandler<Task, Result> = (
  task: Task,
) => Promise<[Result, ArrayBuffer[]]> | [Result, ArrayBuffer[]];

interface Member<Result> {
  readonly worker: Worker;
  readonly waiting: Map<number, { resolve(result: Result): void; reject(error: unknown): void }>;
}

/** Tasks that a worker holds at once, so that it has the next at hand while the calling thread is busy. */
const DEPTH = 48;

/** Shares tasks between the calling thread and workers that call `serveTasks`. */
export class TaskPool<Task, Result> {
  readonly #spawn: () => Worker;
  readonly #handler: TaskHandler<Task, Result>;
  readonly #members: Member<Result>[] = [];
  #workersLeft: number;
  #serial: number = 0;

  constructor(spawn: () => Worker, threads: number, handler: TaskHandler<Task, Result>) {
    this.#spawn = spawn;
    this.#handler = handler;
    this.#workersLeft = threads - 1;
  }

  /** Runs a task on a worker that has room, else here. Workers start only for tasks that are `worthSharing`. */
  async run(task: Task, worthSharing: boolean): Promise<Result> {
    const idle = this.#members.find(({ waiting }) => waiting.size === 0);
    const member =
      idle ??
      (worthSharing && this.#workersLeft > 0
        ? this.#start()
        : this.#members.find(({ waiting }) => waiting.size < DEPTH));
    if (!member) return (await this.#handler(task))[0];
    return new Promise((resolve, reject) => {
      member.waiting.set(this.#serial, { resolve, reject });
      member.worker.postMessage([this.#serial++, task]);
    });
  }

  /** Starts a worker ahead of its first task, for a job that is known to be large. */
  warmUp(): void {
    if (this.#workersLeft > 0) this.#start();
  }

  /** Ends the workers. Tasks that they still hold never finish. */
  close(): void {
    this.#workersLeft = 0;
    for (const { worker } of this.#members.splice(0)) void worker.terminate();
  }

  #start(): Member<Result> {
    const member: Member<Result> = { worker: this.#spawn(), waiting: new Map() };
    member.worker.on("message", ([serial, result]: [number, Result]) => {
      member.waiting.get(serial)?.resolve(result);
      member.waiting.delete(serial);
    });
    member.worker.on("error", (error) => {
      this.#members.splice(0, Infinity, ...this.#members.filter((other) => other !== member));
      for (const task of member.waiting.values()) task.reject(error);
    });
    this.#workersLeft--;
    this.#members.push(member);
    return member;
  }
}

/** The body of a pool's worker. Tasks run one after another, and a failure ends the worker. */
export function serveTasks<Task, Result>(handler: TaskHandler<Task, Result>): void {
  let previous = Promise.resolve();
  parentPort?.on("message", ([serial, task]: [number, Task]) => {
    previous = previous.then(async () => {
      const [result, buffers] = await handler(task);
      parentPort?.postMessage([serial, result], buffers);
    });
  });
}
