import { asLatentError } from "../../errors.js";
import { type Heap, roundUp } from "./heap.js";
import { type Helper, host } from "./host.js";
import * as jobs from "./job-board.js";
import { type Arguments, callKernel, type KernelName } from "./signatures.js";

/**
 * A thread pool that runs the parts of a kernel call in parallel, with the calling thread as one member.
 * Results depend on how a call is divided into parts, never on which thread runs a part, so work need not
 * wait for the other threads to start. Waiting threads sleep rather than spin, so they use no CPU quota.
 */
export class Team {
  readonly size: number;
  readonly #helpers: Helper[] = [];
  readonly #heaps: Heap[] = [];
  readonly #board: Int32Array;

  constructor(size: number) {
    this.size = size;
    this.#board = size > 1 ? jobs.createBoard() : new Int32Array(0);
    for (let i = 1; i < size; i++) this.#helpers.push(host().startHelper(this.#board));
  }

  /**
   * Calls the kernel once for each argument list in `parts`, and blocks until all the calls have finished.
   * The calling thread first runs `meanwhile`, while the helpers begin; that function must not use the team.
   */
  run<Name extends KernelName>(
    heap: Heap,
    kernel: Name,
    parts: readonly (Arguments<Name> & readonly number[])[],
    meanwhile?: () => void,
  ): void {
    const fail = (cause: unknown): never => {
      throw asLatentError(`The kernel ${kernel}`, cause);
    };
    if (this.size === 1 || parts.length === 1) {
      meanwhile?.();
      try {
        for (const args of parts) callKernel(heap.kernels, kernel, args);
      } catch (error) {
        fail(error);
      }
      return;
    }
    const errors: unknown[] = [];
    const board = this.#board;
    if (!this.#heaps.includes(heap)) {
      this.#heaps.push(heap);
      for (const helper of this.#helpers) helper.share(heap.memory);
    }
    board[jobs.HEAP] = this.#heaps.indexOf(heap);
    board[jobs.KERNEL] = Object.keys(heap.kernels).indexOf(kernel);
    for (let first = 0; first < parts.length; first += jobs.MAX_PARTS) {
      const batch = parts.slice(first, first + jobs.MAX_PARTS);
      batch.forEach((args, part) => jobs.argumentsOf(board, part).set(args));
      board[jobs.FRONT] = 0;
      board[jobs.BACK] = batch.length - 1;
      Atomics.store(board, jobs.UNFINISHED, batch.length);
      Atomics.store(board, jobs.UNCLAIMED, batch.length);
      Atomics.notify(board, jobs.UNCLAIMED);
      if (first === 0) meanwhile?.();
      jobs.runParts(
        board,
        jobs.FRONT,
        (index) => this.#heaps[index].kernels,
        (error) => errors.push(error),
      );
      let left = Atomics.load(board, jobs.UNFINISHED);
      while (left > 0) {
        Atomics.wait(board, jobs.UNFINISHED, left);
        left = Atomics.load(board, jobs.UNFINISHED);
      }
    }
    for (const helper of this.#helpers) errors.push(...helper.errors());
    if (errors.length > 0) fail(errors[0]);
  }

  close(): void {
    for (const helper of this.#helpers.splice(0)) helper.close();
    this.#heaps.length = 0;
  }
}

/**
 * Runs a job with a temporary thread pool. Unless the job `isLarge` enough to repay starting threads, the
 * pool is just the calling thread.
 */
export function withTeam<Result>(
  threads: number | undefined,
  isLarge: boolean,
  job: (team: Team) => Result,
): Result {
  const size = host().threadCount(threads);
  const team = new Team(isLarge ? size : 1);
  try {
    return job(team);
  } finally {
    team.close();
  }
}

/** Splits 0..count into at most `parts` ranges, each of which starts at a multiple of `grain`. */
export function ranges(count: number, parts: number, grain: number): [from: number, to: number][] {
  const step = roundUp(count / parts, grain) || grain;
  return Array.from({ length: Math.ceil(count / step) }, (_, i) => [
    i * step,
    Math.min(count, (i + 1) * step),
  ]);
}
