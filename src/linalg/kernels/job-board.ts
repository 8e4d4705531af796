import { callKernel, type KernelName, type Kernels } from "./signatures.js";

/** Slots of the shared Int32Array through which a team's threads share out the parts of one kernel call. */
export const UNCLAIMED = 0;
export const UNFINISHED = 16;
export const HEAP = 33;
export const KERNEL = 34;
/**
 * The next part from each end. The calling thread works from the front and the workers from the back, so that
 * from one call to the next a core mostly meets the rows that its cache holds.
 */
export const FRONT = 1;
export const BACK = 2;
/** The arguments follow the slots, as float64. */
const SLOTS = 48;
const MAX_ARGUMENTS = 16;
export const MAX_PARTS = 256;

export function createBoard(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(4 * SLOTS + 8 * MAX_PARTS * MAX_ARGUMENTS));
}

export function argumentsOf(board: Int32Array, part: number): Float64Array {
  return new Float64Array(board.buffer, 4 * SLOTS + 8 * part * MAX_ARGUMENTS, MAX_ARGUMENTS);
}

/**
 * Runs parts until none is unclaimed. The job is read after the claim, when it can no longer be replaced.
 * A part that throws is reported before it counts as finished.
 */
export function runParts(
  board: Int32Array,
  end: typeof FRONT | typeof BACK,
  kernelsOf: (heap: number) => Kernels,
  report: (error: unknown) => void,
): void {
  for (let left = Atomics.load(board, UNCLAIMED); left > 0; left = Atomics.load(board, UNCLAIMED)) {
    if (Atomics.compareExchange(board, UNCLAIMED, left, left - 1) !== left) continue;
    try {
      const kernels = kernelsOf(board[HEAP]);
      const part = Atomics.add(board, end, end === FRONT ? 1 : -1);
      callKernel(kernels, Object.keys(kernels)[board[KERNEL]] as KernelName, argumentsOf(board, part));
    } catch (error) {
      report(error);
    }
    if (Atomics.sub(board, UNFINISHED, 1) === 1) Atomics.notify(board, UNFINISHED);
  }
}
