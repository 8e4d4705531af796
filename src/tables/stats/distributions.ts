import { range } from "./data.js";

/**
 * Returns P(χ² > x) for `df` degrees of freedom, which is the regularised upper incomplete gamma function
 * Q(df/2, x/2).
 */
export function chiSquareTail(x: number, df: number): number {
  if (x <= 0) return 1;
  const a = df / 2;
  const z = x / 2;
  const front = Math.exp(a * Math.log(z) - z - logGamma(a));
  if (z > a + 1) return front / continuedFraction(z + 1 - a, (m) => [m * (a - m), z + 1 - a + 2 * m]);
  let series = 1 / a;
  for (let m = 1, term = series; term > series * Number.EPSILON; m++) {
    term *= z / (a + m);
    series += term;
  }
  return 1 - front * series;
}

/** Returns P(B > x) for B ~ Beta(a, b). */
export function betaTail(x: number, a: number, b: number): number {
  if (x <= 0 || x >= 1) return x <= 0 ? 1 : 0;
  // The continued fraction for the incomplete beta function Iₓ converges quickly only for x below about the
  // mean. Above it, the symmetry 1 − Iₓ(a, b) = I₁₋ₓ(b, a) is used.
  return x < (a + 1) / (a + b + 2) ? 1 - incompleteBeta(x, a, b) : incompleteBeta(1 - x, b, a);
}

/** Finds, by bisection, the x ≥ 0 at which the decreasing function `tail` equals `probability`. */
export function upperQuantile(tail: (x: number) => number, probability: number): number {
  let low = 0;
  let high = 1;
  while (tail(high) > probability) high *= 2;
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (tail(middle) > probability) low = middle;
    else high = middle;
  }
  return high;
}

export function median(values: ArrayLike<number>): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Returns the median absolute deviation (MAD), scaled to estimate the standard deviation of normal data. */
export function scaledMad(values: ArrayLike<number>): number {
  const centre = median(values);
  return 1.4826 * median(Float64Array.from(values).map((value) => Math.abs(value - centre)));
}

function incompleteBeta(x: number, a: number, b: number): number {
  const logFront = logGamma(a + b) - logGamma(a) - logGamma(b) + a * Math.log(x) + b * Math.log1p(-x);
  const fraction = continuedFraction(1, (step) => {
    const m = step >> 1;
    const top = step % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m);
    return [(top * x) / ((a + step - 1) * (a + step)), 1];
  });
  return Math.exp(logFront) / (a * fraction);
}

/**
 * Evaluates the continued fraction b₀ + a₁/(b₁ + a₂/(b₂ + …)) by Lentz's method. `first` is b₀, and `term(m)`
 * returns [aₘ, bₘ].
 */
function continuedFraction(first: number, term: (m: number) => [number, number]): number {
  let value = first;
  let numerators = first;
  let denominators = 0;
  for (let m = 1, ratio = 0; Math.abs(ratio - 1) > 1e-15 && m < 100_000; m++) {
    const [a, b] = term(m);
    numerators = b + a / numerators || 1e-300;
    denominators = 1 / (b + a * denominators || 1e-300);
    ratio = numerators * denominators;
    value *= ratio;
  }
  return value;
}

/**
 * Computes ln Γ(x) by Stirling's series. The recurrence Γ(x + 1) = x·Γ(x) first raises x to at least 20,
 * where the series is accurate to float64 precision. mathjs's `lgamma` is two digits less accurate.
 */
function logGamma(x: number): number {
  if (x < 20) return logGamma(x + 1) - Math.log(x);
  const series = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series;
}

type Uniform = () => number;

/** Draws a standard normal random number, by the Box–Muller transform. */
export function normal(uniform: Uniform): number {
  return Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
}

/** Draws a χ² random number with `df` ≥ 1 degrees of freedom, by Marsaglia and Tsang's gamma sampler. */
export function chiSquare(uniform: Uniform, df: number): number {
  if (df === 1) return normal(uniform) ** 2;
  const d = df / 2 - 1 / 3;
  for (;;) {
    const z = normal(uniform);
    const cube = (1 + z / Math.sqrt(9 * d)) ** 3;
    if (cube > 0 && Math.log(uniform()) < (z * z) / 2 + d * (1 - cube + Math.log(cube))) return 2 * d * cube;
  }
}

/** Returns the integers 0 to count − 1 in random order, by the Fisher–Yates shuffle. */
export function shuffled(uniform: Uniform, count: number): number[] {
  const order = range(count);
  for (let i = count - 1; i > 0; i--) {
    const other = Math.floor(uniform() * (i + 1));
    [order[i], order[other]] = [order[other], order[i]];
  }
  return order;
}
