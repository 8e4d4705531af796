// The equations at the head of lanczos.ts and bidiagonal.ts hold after every step, in plain float64 arithmetic.
import { describe, expect, test } from "vitest";
import { Team } from "../../src/linalg/kernels/team.js";
import { csrFromDense } from "../../src/linalg/matrix/csr.js";
import { fromRows, identity, multiply, transpose } from "../../src/linalg/matrix/dense.js";
import { sparseOperator } from "../../src/linalg/matrix/operator.js";
import { DOUBLE, SINGLE } from "../../src/linalg/matrix/precision.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { GolubKahan } from "../../src/linalg/svd/bidiagonal.js";
import { loadProblem, shapeOf } from "../../src/linalg/svd/factorisation.js";
import { GramLanczos } from "../../src/linalg/svd/lanczos.js";
import { range, withSpectrum } from "../support/matrices.js";

const [LONG, SHORT] = [210, 170];
const SPECTRA = {
  smooth: range(SHORT).map((i) => (i + 1) ** -0.5),
  "of low rank": range(21).map((i) => 1 - i / 30),
  "with repeats": range(SHORT).map((i) => (i < 40 ? 1 : 0.5 - i / 500)),
};

const table = (rows, columns, entry) =>
  fromRows(range(rows).map((i) => range(columns).map((j) => entry(i, j))));
const columnsOf = (panels, count) =>
  table(
    panels.rows,
    count,
    (i, j) => panels.panel(Math.floor(j / panels.width))[i * panels.width + (j % panels.width)],
  );

function expectEqual(a, b, precision, what) {
  expect([a.rows, a.columns, a.values.length > 0]).toEqual([b.rows, b.columns, true]);
  const worst = a.values.reduce((most, value, at) => Math.max(most, Math.abs(value - b.values[at])), 0);
  expect(worst, what).toBeLessThan(1000 * precision.epsilon);
}

/** Checks after each step of growing, restarting and growing again. */
function walk(Factorisation, spectrum, precision, check) {
  const matrix = withSpectrum(LONG, SHORT, spectrum);
  const operator = sparseOperator(csrFromDense(matrix));
  const shape = shapeOf(operator, precision, new Team(1), uniformStream(1));
  const problem = loadProblem(operator, shape);
  // The solver scales the matrix so that its largest entry is near 1, and pads it with zeros to whole panels.
  const padded = (size) => precision.width * Math.ceil(size / precision.width);
  const scaled = table(padded(LONG), padded(SHORT), (i, j) =>
    i < LONG && j < SHORT ? matrix.values[i * SHORT + j] / problem.unit : 0,
  );
  const krylov = new Factorisation(problem, 20);
  for (const step of ["grow", "grow", "grow", "grow", "restart", "grow", "grow", "restart", "grow"]) {
    if (step === "grow") krylov.grow();
    else {
      krylov.ritz();
      krylov.shrink(2 * precision.width, false);
    }
    check(krylov, scaled, (a, b, what) =>
      expectEqual(a, b, precision, `${what}, at ${krylov.size} after ${step}`),
    );
  }
}

describe.each(Object.entries(SPECTRA))("on a spectrum that is %s", (_, spectrum) => {
  test.each([SINGLE, DOUBLE])("Lanczos in $name precision keeps G·Q = Q·T + Q₊·R·Eᵀ", (precision) => {
    walk(GramLanczos, spectrum, precision, ({ size, basis, projected }, b, expectSame) => {
      const [q, extended] = [size, size + precision.width].map((count) => columnsOf(basis, count));
      const t = table(
        extended.columns,
        size,
        (i, j) => projected.values[Math.max(i, j) * projected.columns + Math.min(i, j)],
      );
      expectSame(multiply(transpose(extended), extended), identity(extended.columns), "orthonormality");
      expectSame(multiply(transpose(b), multiply(b, q)), multiply(extended, t), "the recurrence");
    });
  });

  test("Golub–Kahan keeps B·Q = P·T, and Bᵀ·P within the span of Q and Q₊", () => {
    walk(GolubKahan, spectrum, DOUBLE, ({ size, short, long, projected }, b, expectSame) => {
      const [q, extended] = [size, size + DOUBLE.width].map((count) => columnsOf(short, count));
      const p = columnsOf(long, size);
      const t = table(size, size, (i, j) => (i <= j ? projected.values[i * projected.columns + j] : 0));
      const back = multiply(transpose(b), p);
      for (const basis of [p, extended])
        expectSame(multiply(transpose(basis), basis), identity(basis.columns), "orthonormality");
      expectSame(multiply(b, q), multiply(p, t), "the way out");
      expectSame(back, multiply(extended, multiply(transpose(extended), back)), "the way back");
    });
  });
});
