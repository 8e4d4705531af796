// Runs named tasks, either on the calling thread or on a worker whose script passes the same tasks to
// `serveTasks`.
import { transferListOf } from "../transfer.js";
import type { JobOptions } from "../progress.js";
import { Remote, serve } from "./remote.js";

/** A set of named tasks. Each task takes one input, and either returns one result or yields a stream of them. */
type Tasks<Own> = Readonly<Record<keyof Own, (input: never, job: JobOptions) => unknown>>;
type Input<Task> = Task extends (input: infer Value, job: JobOptions) => unknown ? Value : never;
type Item<Result> = Result extends AsyncIterable<infer Value> | Iterable<infer Value> ? Value : never;

/**
 * A message that starts a task on the worker. Without a `task`, it asks for the next item of the latest
 * stream.
 */
interface Request {
  readonly task?: string;
  readonly input?: unknown;
  readonly threads?: number;
  readonly isStream?: boolean;
}

export class Thread<Own extends Tasks<Own>> {
  readonly #target: Own | Remote<Request, unknown>;

  /**
   * Given an object of tasks, runs them on the calling thread. Given the name of a script, starts it as a
   * worker.
   */
  constructor(target: Own | string) {
    this.#target = typeof target === "string" ? new Remote(target) : target;
  }

  get isWorker(): boolean {
    return this.#target instanceof Remote;
  }

  /**
   * The number of requests that the worker has not answered yet. Always 0 when tasks run on the calling
   * thread.
   */
  get backlog(): number {
    return this.#target instanceof Remote ? this.#target.unanswered : 0;
  }

  /** Runs a task, and resolves to its result. Tasks start in the order in which they were submitted. */
  run<Name extends keyof Own & string>(
    task: Name,
    input: Input<Own[Name]>,
  ): Promise<Awaited<ReturnType<Own[Name]>>> {
    const target = this.#target;
    const result =
      target instanceof Remote
        ? target.call({ task, input }, transferListOf(input))
        : new Promise((resolve) => resolve(target[task](input as never, {})));
    // The caller may await other promises first, so stop an early failure from being an unhandled rejection.
    result.catch(() => undefined);
    return result as Promise<never>;
  }

  /**
   * Runs a task that yields a stream of items. A worker starts at once, and runs at most `window` items
   * ahead, counting the item that the caller is processing.
   */
  stream<Name extends keyof Own & string>(
    task: Name,
    input: Input<Own[Name]>,
    window: number,
    job: JobOptions = {},
  ): AsyncIterable<Item<ReturnType<Own[Name]>>> {
    const target = this.#target;
    if (!(target instanceof Remote)) return target[task](input as never, job) as AsyncIterable<never>;
    const pending = [
      target.call({ task, input, threads: job.threads, isStream: true }, transferListOf(input), job),
    ];
    while (pending.length < window) pending.push(target.call({}, [], job));
    return (async function* () {
      for (;;) {
        const next = (await pending.shift()) as IteratorResult<never>;
        if (next.done) return;
        yield next.value;
        pending.push(target.call({}, [], job));
      }
    })();
  }

  /** Terminates the worker, if there is one, which frees all its memory. */
  close(): void {
    if (this.#target instanceof Remote) void this.#target.close();
  }
}

/** Runs in a worker thread, and executes the tasks that its `Thread` requests. */
export function serveTasks<Own extends Tasks<Own>>(tasks: Own): void {
  let items: AsyncIterator<unknown>;
  serve<Request, unknown>(async ({ task, input, threads, isStream }, onProgress) => {
    if (task !== undefined) {
      const result = await tasks[task as keyof Own](input as never, { threads, onProgress });
      if (!isStream) return [result, transferListOf(result)];
      items = result as AsyncIterator<unknown>;
    }
    const next = await items.next();
    return [next, transferListOf(next.value)];
  });
}
