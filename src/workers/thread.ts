// Runs named tasks, either on the calling thread or on a worker whose script passes the same tasks to `serveTasks`.
import { buffersOf } from "../moving.js";
import type { JobOptions } from "../progress.js";
import { Remote, serve } from "./remote.js";

/** A task takes one value. It returns one, or yields many. */
type Tasks<Own> = Readonly<Record<keyof Own, (input: never, job: JobOptions) => unknown>>;
type Input<Task> = Task extends (input: infer Value, job: JobOptions) => unknown ? Value : never;
type Piece<Result> = Result extends AsyncIterable<infer Value> | Iterable<infer Value> ? Value : never;

/** A request without a task asks for the next piece of the latest stream. */
interface Request {
  readonly task?: string;
  readonly input?: unknown;
  readonly threads?: number;
  readonly isStream?: boolean;
}

export class Thread<Own extends Tasks<Own>> {
  readonly #place: Own | Remote<Request, unknown>;

  /** Given tasks, it runs them here. Given a script, it starts a worker. */
  constructor(place: Own | string) {
    this.#place = typeof place === "string" ? new Remote(place) : place;
  }

  get isWorker(): boolean {
    return this.#place instanceof Remote;
  }

  /** The tasks that it has yet to finish. */
  get backlog(): number {
    return this.#place instanceof Remote ? this.#place.unanswered : 0;
  }

  /** A thread runs its tasks in the order in which they were given. */
  run<Name extends keyof Own & string>(
    task: Name,
    input: Input<Own[Name]>,
  ): Promise<Awaited<ReturnType<Own[Name]>>> {
    const place = this.#place;
    const result =
      place instanceof Remote
        ? place.call({ task, input }, buffersOf(input))
        : new Promise((resolve) => resolve(place[task](input as never, {})));
    // A caller may hold several results and await each in its turn. Until then a failure is not unhandled.
    result.catch(() => undefined);
    return result as Promise<never>;
  }

  /** A worker starts at once, and stays at most `window` pieces ahead, counting the one that the caller holds. */
  stream<Name extends keyof Own & string>(
    task: Name,
    input: Input<Own[Name]>,
    window: number,
    job: JobOptions = {},
  ): AsyncIterable<Piece<ReturnType<Own[Name]>>> {
    const place = this.#place;
    if (!(place instanceof Remote)) return place[task](input as never, job) as AsyncIterable<never>;
    const asked = [place.call({ task, input, threads: job.threads, isStream: true }, buffersOf(input), job)];
    while (asked.length < window) asked.push(place.call({}, [], job));
    return (async function* () {
      for (
        let next;
        !(next = (await asked.shift()) as IteratorResult<never>).done;
        asked.push(place.call({}, [], job))
      )
        yield next.value;
    })();
  }

  /** Ends a worker, which frees all the memory that it took. */
  close(): void {
    if (this.#place instanceof Remote) void this.#place.close();
  }
}

export function serveTasks<Own extends Tasks<Own>>(tasks: Own): void {
  let pieces: AsyncIterator<unknown>;
  serve<Request, unknown>(async ({ task, input, threads, isStream }, onProgress) => {
    if (task !== undefined) {
      const result = await tasks[task as keyof Own](input as never, { threads, onProgress });
      if (!isStream) return [result, buffersOf(result)];
      pieces = result as AsyncIterator<unknown>;
    }
    const next = await pieces.next();
    return [next, buffersOf(next.value)];
  });
}
