import { range } from "./data.js";

type Uniform = () => number;

/** A standard normal number, by the Box–Muller transform. */
export function normal(uniform: Uniform): number {
  return Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
}

/** A χ² number with `df` ≥ 1 degrees of freedom, by Marsaglia and Tsang's gamma sampler. */
export function chiSquare(uniform: Uniform, df: number): number {
  if (df === 1) return normal(uniform) ** 2;
  const d = df / 2 - 1 / 3;
  for (;;) {
    const z = normal(uniform);
    const cube = (1 + z / Math.sqrt(9 * d)) ** 3;
    if (cube > 0 && Math.log(uniform()) < (z * z) / 2 + d * (1 - cube + Math.log(cube))) return 2 * d * cube;
  }
}

/** 0 … count − 1 in random order. */
export function shuffled(uniform: Uniform, count: number): number[] {
  const order = range(count);
  for (let i = count - 1; i > 0; i--) {
    const other = Math.floor(uniform() * (i + 1));
    [order[i], order[other]] = [order[other], order[i]];
  }
  return order;
}
