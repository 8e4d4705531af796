// Platt scaling: estimates the probability that a predicted class is right, as a logistic function of its
// score's margin over the next class's. The function is fitted to the held-out predictions of
// cross-validation.

const STEPS = 50;

/** Fits Platt scaling to held-out predictions, and returns a function from a margin to a probability. */
export function calibrate(
  margins: readonly number[],
  isRight: readonly boolean[],
): (margin: number) => number {
  const right = isRight.filter(Boolean).length;
  // The targets are smoothed as if there had been one more example of each outcome, so that a few right
  // answers do not give a probability of 1.
  const high = (right + 1) / (right + 2);
  const low = 1 / (isRight.length - right + 2);
  const targets = isRight.map((one) => (one ? high : low));
  const mean = targets.reduce((sum, target) => sum + target, 0) / targets.length;
  const baseLogOdds = Math.log(mean / (1 - mean));
  const scale = margins.reduce((sum, margin) => sum + margin, 0) / margins.length || 1;
  const sigmoid = (z: number): number => 1 / (1 + Math.exp(-z));
  let slope = 0;
  let intercept = baseLogOdds;
  for (let step = 0; step < STEPS; step++) {
    // One step of Newton's method, with a slight L2 penalty on the slope. The step is halved to avoid
    // overshooting. In the names, g is the gradient, h the Hessian, s the slope and i the intercept.
    let gs = 0.1 * slope;
    let gi = 0;
    let hss = 0.1;
    let hsi = 0;
    let hii = 1e-9;
    margins.forEach((margin, i) => {
      const x = margin / scale;
      const p = sigmoid(slope * x + intercept);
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
  // A negative slope would give the widest margins the lowest confidence, so every margin then gets the mean
  // of the targets, which is the smoothed accuracy.
  return slope > 0 ? (margin) => sigmoid((slope * margin) / scale + intercept) : () => mean;
}
