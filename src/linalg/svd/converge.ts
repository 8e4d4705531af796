// The solver's control loop, which decides when to compute Ritz values, when to restart, and when to stop.
import { LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import type { JobOptions } from "../../progress.js";
import { checkpoint } from "../../workers/checkpoint.js";
import { roundUp } from "../kernels/heap.js";
import type { Factorisation } from "./factorisation.js";
import type { Effort } from "./options.js";

/** A singular value at or below this fraction of the largest is treated as zero. */
export const ZERO = 1e-10;
const MAX_RESTARTS = 2000;

export interface Target {
  /** The number of leading singular values that must converge. */
  readonly count: number;
  /** The relative residual that each wanted singular value must reach. */
  readonly residual: number;
  /** The block size: the number of vectors that each step adds to the basis. */
  readonly width: number;
}

/**
 * Grows the Krylov factorisation until its leading singular values have converged and no repeated value can
 * have been missed. Returns all its Ritz values, or undefined if its precision is too low to rule out a
 * missed value.
 */
export async function converge(
  krylov: Factorisation,
  target: Target,
  effort: Effort,
  job: JobOptions,
): Promise<Float64Array | undefined> {
  const { count, width } = target;
  const spread = Math.max(10 * target.residual, 1e-8);
  let values = await growUntilConverged(krylov, target, effort, job);
  const clusters = fullClusters(values, count, width, spread);
  if (krylov.complete || clusters.length === 0) return values;

  // A block of `width` vectors finds at most `width` copies of a repeated value, and a value just above a
  // large cluster shows only as a small residual. So first converge to a tighter residual. Then, while a
  // cluster could hide copies that belong among the leading values, lock the converged vectors and continue
  // from random ones.
  const residual = target.residual / 100;
  if (clusters.some((value) => krylov.noise(value) > residual)) return undefined;
  values = await growUntilConverged(krylov, { ...target, residual }, effort, job);
  const tighter = { count: Math.min(roundUp(count, width), krylov.capacity), residual, width };
  const margin = 1 + spread / 100;
  while (fullClusters(values, count, width, spread)[0] > values[count - 1] * margin) {
    values = await growUntilConverged(krylov, tighter, effort, job);
    if (krylov.complete) break;
    const before = values;
    krylov.shrink(tighter.count, true);
    effort.restarts++;
    values = await growUntilConverged(krylov, { ...tighter, count: tighter.count + 1 }, effort, job);
    if (values.subarray(0, count).every((value, j) => value <= before[j] * margin + ZERO * values[0])) break;
  }
  return values;
}

/**
 * Finds the clusters that fill a block: runs of `width` values, equal to within the relative `spread`, that
 * start among the leading `count`. Returns the largest value of each run.
 */
function fullClusters(values: Float64Array, count: number, width: number, spread: number): Float64Array {
  return values
    .subarray(0, count)
    .filter((value, j) => value > ZERO * values[0] && value <= values[j + width - 1] * (1 + spread));
}

/**
 * Grows the factorisation, with thick restarts, until the leading `count` Ritz values reach the target
 * residual. Returns all the Ritz values.
 */
async function growUntilConverged(
  krylov: Factorisation,
  target: Target,
  effort: Effort,
  job: JobOptions,
): Promise<Float64Array> {
  const { count, residual, width } = target;
  // Computing Ritz values costs as much as several steps, so convergence is first checked when the basis has
  // over twice `count` vectors. The more values are unconverged at a check, the later the next one comes.
  let nextCheck = Math.max(2 * count + 4 * width, krylov.size);
  for (;;) {
    while (krylov.size < Math.min(nextCheck, krylov.capacity)) {
      krylov.grow();
      effort.steps++;
      const done = effort.steps * width;
      await checkpoint(job, {
        phase: "decomposing",
        done,
        total: Math.max(4 * count + 8 * width, done + width),
      });
    }
    const { values, residuals } = krylov.ritz();
    const unconverged = residuals
      .subarray(0, count)
      .filter((r, j) => r > residual && values[j] > (ZERO * values[0]) / 1e3).length;
    if (unconverged === 0 || krylov.complete) return values;
    if (krylov.size === krylov.capacity) {
      effort.restarts++;
      if (effort.restarts > MAX_RESTARTS) {
        throw new LatentError(
          "NOT_CONVERGED",
          `${unconverged} of ${count} singular values had not converged after ${effort.steps} steps. Raise ${mention("tolerance")}.`,
        );
      }
      const keep = roundUp(count + (krylov.capacity - count) / 4, width);
      krylov.shrink(Math.min(keep, krylov.capacity - 2 * width), false);
      nextCheck = krylov.capacity;
    } else
      nextCheck = krylov.size + Math.max(2 * unconverged, count > 64 ? krylov.size / 32 : krylov.size / 4);
  }
}
