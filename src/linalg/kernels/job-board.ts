// The job board is a shared Int32Array through which a `Team`'s threads divide up the parts of one kernel
// call.
import { callKernel, type KernelName, type Kernels } from "./signatures.js";

/** The job board slot that counts the parts that no thread has claimed yet. */
export const UNCLAIMED = 0;
/** The job board slot that counts the parts that have not finished yet. */
export const UNFINISHED = 16;
/** The job board slot for the index of the call's heap among the team's heaps. */
export const HEAP = 33;
/** The job board slot for the index of the kernel among the WebAssembly module's exports. */
export const KERNEL = 34;
/**
 * The job board slots for the next part from the front and from the back. The calling thread works from the
 * front and the helpers from the back, so that in successive calls a core mostly gets rows that are in its
 * cache.
 */
export const FRONT = 1;
export const BACK = 2;
/** The number of int32 slots in the job board. Each part's kernel arguments follow them, as float64. */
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
 * Claims and runs parts of the current kernel call until none is left. The call's details are read only after
 * a claim, because the next call cannot overwrite them while a claimed part is unfinished. An error is
 * reported before its part counts as finished.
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
