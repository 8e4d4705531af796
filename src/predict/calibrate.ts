// Platt's scaling: the chance that a prediction is right, as a logistic function of its margin over the runner-up,
// fitted to the predictions that cross-validation has checked.

const STEPS = 50;

export function calibrate(
  margins: readonly number[],
  isRight: readonly boolean[],
): (margin: number) => number {
  const right = isRight.filter(Boolean).length;
  // As if there had been one more of each outcome, so that a few right answers do not make for certainty.
  const high = (right + 1) / (right + 2);
  const low = 1 / (isRight.length - right + 2);
  const targets = isRight.map((one) => (one ? high : low));
  const mean = targets.reduce((sum, target) => sum + target, 0) / targets.length;
  const level = Math.log(mean / (1 - mean));
  const scale = margins.reduce((sum, margin) => sum + margin, 0) / margins.length || 1;
  const chance = (z: number): number => 1 / (1 + Math.exp(-z));
  let slope = 0;
  let intercept = level;
  for (let step = 0; step < STEPS; step++) {
    // Newton's method, with a slight pull of the slope toward 0, and half steps so that it cannot overshoot.
    let gs = 0.1 * slope;
    let gi = 0;
    let hss = 0.1;
    let hsi = 0;
    let hii = 1e-9;
    margins.forEach((margin, i) => {
      const x = margin / scale;
      const p = chance(slope * x + intercept);
      gs += (p - targets[i]) * x;
      gi += p - targets[i];
      hss += p * (1 - p) * x * x;
      hsi += p * (1 - p) * x;
      hii += p * (1 - p);
    });
    const determinant = 2 * (hss * hii - hsi * hsi);
    slope = slope - (hii * gs - hsi * gi) / determinant;
    intercept = intercept - (hss * gi - hsi * gs) / determinant;
  }
  // A margin that tells nothing must not turn the order round.
  return slope > 0 ? (margin) => chance((slope * margin) / scale + intercept) : () => mean;
}
