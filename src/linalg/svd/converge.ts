// The policy: when to look at the Ritz values, when to restart, and when to stop.
import { LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import type { JobOptions } from "../../progress.js";
import { checkpoint } from "../../workers/checkpoint.js";
import { roundUp } from "../kernels/heap.js";
import type { Factorisation } from "./factorisation.js";
import type { Effort } from "./options.js";

/** A singular value at or below this share of the largest counts as zero. */
export const ZERO = 1e-10;
const MAX_RESTARTS = 2000;

export interface Target {
  readonly count: number;
  /** The relative residual to reach. */
  readonly residual: number;
  /** Vectors in a panel. */
  readonly width: number;
}

/**
 * Grows the factorisation until its leading values have converged and none can be missing. Returns all its
 * values, or undefined if its arithmetic is too coarse to tell.
 */
export async function converge(
  krylov: Factorisation,
  target: Target,
  effort: Effort,
  job: JobOptions,
): Promise<Float64Array | undefined> {
  const { count, width } = target;
  const spread = Math.max(10 * target.residual, 1e-8);
  let values = await reach(krylov, target, effort, job);
  const clusters = fullClusters(values, count, width, spread);
  if (krylov.complete || clusters.length === 0) return values;

  // A block of `width` vectors sees at most that many copies of a value, and a value just above a large
  // cluster leaves only a faint residual. So converge further; then, while the cluster could hide copies that
  // belong among the leading values, lock what is known and search on from fresh vectors.
  const residual = target.residual / 100;
  if (clusters.some((value) => krylov.noise(value) > residual)) return undefined;
  values = await reach(krylov, { ...target, residual }, effort, job);
  const closer = { count: Math.min(roundUp(count, width), krylov.capacity), residual, width };
  const margin = 1 + spread / 100;
  while (fullClusters(values, count, width, spread)[0] > values[count - 1] * margin) {
    values = await reach(krylov, closer, effort, job);
    if (krylov.complete) break;
    const before = values;
    krylov.shrink(closer.count, true);
    effort.restarts++;
    values = await reach(krylov, { ...closer, count: closer.count + 1 }, effort, job);
    if (values.subarray(0, count).every((value, j) => value <= before[j] * margin + ZERO * values[0])) break;
  }
  return values;
}

/** The top of each run of `width` nearly equal values that starts among the leading `count`. */
function fullClusters(values: Float64Array, count: number, width: number, spread: number): Float64Array {
  return values
    .subarray(0, count)
    .filter((value, j) => value > ZERO * values[0] && value <= values[j + width - 1] * (1 + spread));
}

/** Grows, with thick restarts, until the leading `count` residuals are small enough. */
async function reach(
  krylov: Factorisation,
  target: Target,
  effort: Effort,
  job: JobOptions,
): Promise<Float64Array> {
  const { count, residual, width } = target;
  // Looking costs as much as several steps, so the next look is put where convergence could first be complete.
  let next = Math.max(2 * count + 4 * width, krylov.size);
  for (;;) {
    while (krylov.size < Math.min(next, krylov.capacity)) {
      krylov.grow();
      const done = ++effort.steps * width;
      await checkpoint(job, {
        phase: "decomposing",
        done,
        total: Math.max(4 * count + 8 * width, done + width),
      });
    }
    const { values, residuals } = krylov.ritz();
    const open = residuals
      .subarray(0, count)
      .filter((r, j) => r > residual && values[j] > (ZERO * values[0]) / 1e3).length;
    if (open === 0 || krylov.complete) return values;
    if (krylov.size === krylov.capacity) {
      if (++effort.restarts > MAX_RESTARTS) {
        throw new LatentError(
          "NOT_CONVERGED",
          `${open} of ${count} singular values had not converged after ${effort.steps} steps. Raise ${mention("tolerance")}.`,
        );
      }
      const keep = roundUp(count + (krylov.capacity - count) / 4, width);
      krylov.shrink(Math.min(keep, krylov.capacity - 2 * width), false);
      next = krylov.capacity;
    } else next = krylov.size + Math.max(2 * open, count > 64 ? krylov.size / 32 : krylov.size / 4);
  }
}
