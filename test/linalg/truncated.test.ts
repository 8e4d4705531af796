import fc from "fast-check";
import { eigs } from "mathjs";
import { describe, expect, test } from "vitest";
import { csrFromDense, slabsOf, transposeCsr } from "../../src/linalg/matrix/csr.js";
import { fromRows, multiply, toRows, transpose } from "../../src/linalg/matrix/dense.js";
import { slabOperator, sparseOperator } from "../../src/linalg/matrix/operator.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { standardised } from "../../src/linalg/matrix/standardised.js";
import { truncatedSvd } from "../../src/linalg/svd/truncated.js";
import { diagonal, expectPromise, range, sparse, withSpectrum } from "../support/matrices.js";

async function check(matrix, spectrum, dimensions, options = {}) {
  const svd = await truncatedSvd(matrix, { dimensions, ...options });
  const sorted = spectrum.toSorted((a, b) => b - a);
  expectPromise(
    matrix,
    svd,
    sorted.filter((value) => value > 1e-10 * sorted[0]).slice(0, dimensions),
    options.tolerance,
  );
  return svd;
}

const falling = (count, from, to) => range(count).map((i) => from + ((to - from) * i) / (count - 1));
const geometric = (count, from, to) => falling(count, Math.log(from), Math.log(to)).map(Math.exp);

function randomSparse(rows, columns, perRow, seed) {
  const random = uniformStream(seed);
  const columnsOfRow = () => [...new Set(range(perRow).map(() => Math.floor(columns * random() ** 2)))];
  return sparse(
    columns,
    range(rows).map(() => columnsOfRow().map((j) => [j, random()])),
  );
}

describe("inputs that break other solvers", () => {
  test.each([20, 400])("the ring Laplacian of %i points has its double values", async (size) => {
    const ring = sparse(
      size,
      range(size).map((i) => [
        [i, 1],
        [(i + 1) % size, -0.5],
        [(i + size - 1) % size, -0.5],
      ]),
    );
    await check(
      ring,
      range(size).map((j) => 1 - Math.cos((2 * Math.PI * j) / size)),
      5,
    );
  });

  test.each([
    [40, 45],
    [100, 110],
    [100, 30],
    [17, 18],
  ])("a value repeated %i times is not missed at k = %i", async (copies, k) => {
    const spectrum = [...Array(copies).fill(5), ...falling(3000, 4, 0.1)];
    await check(diagonal(spectrum), spectrum, k);
  });

  test("copies just above the rest are not missed", async () => {
    const spectrum = [...Array(40).fill(4.02), ...falling(1000, 4, 0.1)];
    await check(diagonal(spectrum), spectrum, 42);
  });

  test("a value just above a large cluster is not missed", async () => {
    const spectrum = [1.0004, ...Array(3000).fill(1), ...falling(1000, 0.9, 0.1)];
    await check(diagonal(spectrum), spectrum, 2);
  });

  test("nor is it when float32 cannot see the cluster's residuals beside σ₁", async () => {
    const spectrum = [80, 1.0002, ...Array(10_000).fill(1), ...falling(10_000, 0.97, 0.01)];
    await check(diagonal(spectrum), spectrum, 2);
  });

  test("a spectrum with no gaps is settled by spanning the space", async () => {
    const spectrum = [1.0004, ...range(599).map((i) => 1 - 0.3 * (i / 600) ** 4)];
    expect((await check(diagonal(spectrum), spectrum, 3)).convergence.restarts).toBe(0);
  });

  test.each(
    [
      null,
      [[1], [1, 2]],
      { rows: 2, columns: 2, values: [1] },
      { rows: 1, columns: 1, rowStarts: [0, 1], columnIndices: [0], values: [1] },
    ].map((matrix) => [matrix]),
  )("%j is no matrix", async (matrix) => {
    await expect(truncatedSvd(matrix, { dimensions: 1 })).rejects.toMatchObject({ code: "INVALID_INPUT" });
  });

  test.each([0, 300])("k is lowered to the rank, with %i more zeros", async (more) => {
    const spectrum = [1, 2, 3, 4, 5, ...Array(4 + more).fill(0)];
    await check(diagonal(spectrum), spectrum, 7);
  });

  test("the identity and the zero matrix", async () => {
    await check(diagonal(Array(500).fill(1)), Array(500).fill(1), 50);
    expect((await truncatedSvd(diagonal(Array(200).fill(0)), { dimensions: 3 })).singularValues).toEqual([]);
  });

  test.each([1, 1e20, -1e-20, 1e200])("values from 1e6 to 1, scaled by %d", async (scale) => {
    const spectrum = geometric(120, 1e6, 1);
    const matrix = csrFromDense(
      withSpectrum(
        150,
        130,
        spectrum.map((value) => value * scale),
      ),
    );
    await check(
      matrix,
      spectrum.map((value) => value * Math.abs(scale)),
      120,
    );
  });

  test("values down to the zero threshold are kept, and those below it dropped", async () => {
    const spectrum = [...geometric(30, 1, 3e-10), 3e-11, 1e-12];
    await check(csrFromDense(withSpectrum(200, 260, spectrum)), spectrum, 40);
  });

  test("many identical rows do not bias float32 sums", async () => {
    const rows = [...Array(60_000).fill([[0, 0.7]]), ...range(200).map((j) => [[j + 1, 100 - j / 4]])];
    await check(sparse(201, rows), [0.7 * Math.sqrt(60_000), ...range(200).map((j) => 100 - j / 4)], 3);
  });

  test.each([NaN, Infinity])("%d is refused with its place", async (value) => {
    await expect(
      truncatedSvd(
        [
          [1, 2],
          [3, value],
        ],
        { dimensions: 1 },
      ),
    ).rejects.toMatchObject({
      code: "INVALID_INPUT",
      message: expect.stringContaining("row 2, column 2"),
    });
  });

  test.each([0, -1, 1.5, NaN])("k = %d is refused", async (dimensions) => {
    await expect(truncatedSvd([[1]], { dimensions })).rejects.toMatchObject({ code: "INVALID_OPTION" });
  });
});

describe("the accuracy promise", () => {
  const spectra = {
    smooth: (count) => range(count).map((i) => (i + 1) ** -0.5),
    "rank-deficient": (count) => falling(Math.ceil(count / 4) + 1, 3, 1).slice(0, count),
    clustered: (count) => range(count).map((i) => 4 - Math.floor(i / 21) / 4 + (i % 3) * 1e-6),
    "badly scaled": (count) => range(count).map((i) => 1e9 * 0.7 ** Math.min(i, 50)),
    "one dominant": (count) => range(count).map((i) => (i === 0 ? 1e4 : 2 - i / count)),
  };
  test.each(Object.keys(spectra))("holds on %s spectra, tall and wide", async (name) => {
    const size = fc.integer({ min: 1, max: 220 }).map((n) => 221 - n);
    const inputs = [size, size, fc.integer({ min: 1, max: 70 }), fc.nat(), fc.constantFrom(1e-3, 1e-10)];
    const law = fc.asyncProperty(...inputs, async (rows, columns, k, seed, tolerance) => {
      const spectrum = spectra[name](Math.min(rows, columns));
      await check(csrFromDense(withSpectrum(rows, columns, spectrum, seed)), spectrum, k, {
        seed,
        tolerance,
      });
    });
    await fc.assert(law, { seed: 1, numRuns: 16, endOnFailure: true });
  });

  test("agrees with mathjs on a random sparse matrix", async () => {
    const random = uniformStream(3);
    const dense = fromRows(range(45).map(() => range(30).map(() => (random() < 0.3 ? random() : 0))));
    const squares = eigs(toRows(multiply(transpose(dense), dense)), { eigenvectors: false }).values;
    await check(csrFromDense(dense), squares.map(Math.sqrt), 12, { tolerance: 1e-8 });
  });

  test("survives thick restarts", async () => {
    const spectrum = falling(6000, 1, 0.5);
    const { convergence } = await check(diagonal(spectrum), spectrum, 4);
    expect(convergence.restarts).toBeGreaterThan(0);
  });
});

describe("the fast path", () => {
  const matrix = randomSparse(5000, 3000, 30, 7);

  test("float32 on threads agrees with float64, and repeats to the bit", async () => {
    const exact = await truncatedSvd(matrix, { dimensions: 128, tolerance: 1e-10 });
    const fast = await check(matrix, exact.singularValues, 128, { threads: 3 });
    expect(fast.convergence).toMatchObject({ method: "lanczos", precision: "single" });
    const again = await truncatedSvd(matrix, { dimensions: 128, threads: 3 });
    expect(Buffer.from(again.v.values.buffer).equals(Buffer.from(fast.v.values.buffer))).toBe(true);
  });

  test("shards and seeds change neither values nor signs", async () => {
    const whole = await truncatedSvd(matrix, { dimensions: 6, tolerance: 1e-9 });
    const sharded = await truncatedSvd(sparseOperator(matrix, 20_000), {
      dimensions: 6,
      tolerance: 1e-9,
      seed: 5,
    });
    expectPromise(matrix, sharded, whole.singularValues, 1e-9);
    expect(sharded.v.values.every((value, at) => Math.abs(value - whole.v.values[at]) < 1e-6)).toBe(true);
  });

  test("can be aborted", async () => {
    const controller = new AbortController();
    const options = { dimensions: 50, signal: controller.signal, onProgress: () => controller.abort() };
    await expect(truncatedSvd(matrix, options)).rejects.toMatchObject({ name: "AbortError" });
  });
});

describe.each([
  ["tall", 900, 200],
  ["wide", 200, 400],
  ["very wide", 120, 6000],
])("a %s matrix", (_, rows, columns) => {
  const matrix = randomSparse(rows, columns, 30, 3);
  const reference = () => truncatedSvd(transposeCsr(matrix), { dimensions: 8, tolerance: 1e-10 });

  test("has the values of its transpose", async () => {
    expectPromise(matrix, await truncatedSvd(matrix, { dimensions: 8 }), (await reference()).singularValues);
  });

  test("has them in slabs too, each of which is handed back once it is loaded", async () => {
    const slabs = slabsOf(matrix, 1000).map(({ rowStarts, ...slab }) => {
      const [from, to] = [rowStarts[0], rowStarts.at(-1)];
      const [columnIndices, values] = [slab.columnIndices.slice(from, to), slab.values.slice(from, to)];
      return { ...slab, rowStarts: rowStarts.map((start) => start - from), columnIndices, values };
    });
    const freed = [];
    const operator = slabOperator([...slabs], (slab) => freed.push(slab.values.fill(NaN)));
    expectPromise(
      matrix,
      await truncatedSvd(operator, { dimensions: 8 }),
      (await reference()).singularValues,
    );
    expect([slabs.length > 2, freed.length]).toEqual([true, slabs.length]);
  });
});

test.each([
  [150, 110],
  [110, 150],
])("centring inside the products equals centring a %i × %i matrix", async (rows, columns) => {
  const dense = withSpectrum(rows, columns, falling(100, 9, 1));
  const centre = Float64Array.from(range(columns), (j) => j / 50);
  const scale = Float64Array.from(range(columns), (j) => 1 + j / 10);
  const explicit = csrFromDense(
    fromRows(toRows(dense).map((x) => x.map((value, j) => (value - centre[j]) / scale[j]))),
  );
  const options = { dimensions: 10, tolerance: 1e-9 };
  const svd = await truncatedSvd(standardised(sparseOperator(csrFromDense(dense)), centre, scale), options);
  expectPromise(explicit, svd, (await truncatedSvd(explicit, options)).singularValues, 1e-9);
});
