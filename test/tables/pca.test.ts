import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { csrFromDense } from "../../src/linalg/matrix/csr.js";
import { fromRows } from "../../src/linalg/matrix/dense.js";
import { truncatedSvd } from "../../src/linalg/svd/truncated.js";
import { applyPca, pca, pcaFile, reconstructRows } from "../../src/tables.js";
import { sum } from "../../src/tables/stats/data.js";
import { columnsOf } from "./reference.js";
import { corpus, covariance, expectFailure, expectNear, noise, TAB } from "./support.js";

const diagonal = (values: number[]) => values.map((value, i) => values.map((_, j) => (i === j ? value : 0)));

describe("worked cases", () => {
  test("four points on two axes", async () => {
    const result = await pca(
      [
        [2, 1],
        [1, 2],
        [-1, -2],
        [-2, -1],
      ],
      { scale: false },
    );
    expectNear(result.eigenvalues, [6, 2 / 3]);
    expectNear(result.components.flat(), [Math.SQRT1_2, Math.SQRT1_2]);
    expectNear(result.proportion, [0.9, 0.1]);
  });

  test.each([[[4, 2.5, 0.8, 0.4, 0.3]], [[5, 3, 1.5, 0.5]]])(
    "90%% of %j needs three components",
    async (values) => {
      expect((await pca(diagonal(values), { matrix: true, scale: false })).k).toBe(3);
    },
  );

  test("a proportion is of the whole variance", async () => {
    expect((await pca(TAB, { dimensions: 1, scale: false })).proportion[0]).toBeCloseTo(0.8, 12);
  });

  test("scaling drops and names a constant column, and new rows still project", async () => {
    const result = await pca(TAB, { variables: ["a", "b", "c"] });
    expect(result).toMatchObject({ variables: ["a", "b"], setAside: [{ column: "c", reason: "constant" }] });
    expectNear(result.eigenvalues, [1.6, 0.4]);
    for (const row of [
      [1, 2, 99],
      [1, 2],
    ])
      expectNear(applyPca(result.model, [row]).scores[0], result.scores[0]);
    expectNear(reconstructRows(result.model, result.scores).flat(), TAB.flat());
  });

  test.each([true, false])("an offset of 1e9 changes nothing (scale: %s)", async (scale) => {
    expectNear(
      (
        await pca(
          TAB.map(([a, b]) => [a + 1e9, b + 1e9]),
          { scale },
        )
      ).proportion,
      [0.8, 0.2],
    );
  });

  test("a k above the rank is lowered, and says so", async () => {
    const result = await pca(TAB, { dimensions: 9, scale: false });
    expect(result).toMatchObject({ k: 2, warnings: [expect.stringContaining("lowered")] });
    expectNear(result.eigenvalues, [8 / 3, 2 / 3, 0]);
  });

  test("missing values are dropped or filled in, and counted", async () => {
    const rows = [...TAB, [null, 2.5, 7]];
    expect(await pca(rows)).toMatchObject({
      rows: ["1", "2", "3", "4"],
      missing: { cells: 1, rowsDropped: 1 },
    });
    expectNear((await pca(rows, { missing: "mean" })).scores[4], [0, 0]);
  });

  test("every rule finds three planted components", async () => {
    const rows = noise(1, 300, 15).map((z) => z.slice(3).map((own, j) => 2 * z[j % 3] + own));
    for (const dimensions of ["kaiser", "elbow", "parallel", "75%"] as const)
      expect((await pca(rows, { dimensions })).k).toBe(3);
  });

  test.each([
    ["a ragged row", "[[1, 2], [3]]", {}, /Row 2/],
    ["an infinite value", "[[1, 2], [3, 1e999]]", {}, /Row 2, column 2/],
    ["a single row", "[[1, 2]]", {}, /2 complete rows/],
    ["constant data", "[[0.1], [0.1], [0.1]]", {}, /constant/],
    ["impossible correlations", "[[1, 2], [2, 1]]", { matrix: true }, /eigenvalue/],
    ["a lopsided matrix", "[[1, 0.2], [0.7, 1]]", { matrix: true }, /symmetric/],
  ])("%s is named", (_, rows, options, message) =>
    expectFailure(pca(JSON.parse(rows), options), "INVALID_INPUT", message),
  );

  test.each([0, 1.5, "0%", "101%"] as const)("%s is no number of components", (dimensions) =>
    expectFailure(pca(TAB, { dimensions }), "INVALID_OPTION"),
  );
});

describe("laws, on tall, wide and badly scaled data", () => {
  const shape = fc.record({
    seed: fc.nat(),
    n: fc.integer({ min: 3, max: 30 }),
    p: fc.integer({ min: 1, max: 12 }),
    dimensions: fc.integer({ min: 1, max: 5 }),
    scale: fc.boolean(),
  });
  const holds =
    (law: (rows: number[][], options: { dimensions: number; scale: boolean }) => Promise<void>) => () =>
      fc.assert(
        fc.asyncProperty(shape, ({ seed, n, p, ...options }) =>
          law(
            noise(seed, n, p).map((z) => z.map((value, j) => 5 + (value + z[0]) / 2 ** j)),
            options,
          ),
        ),
        { seed: 5, numRuns: 25 },
      );

  test(
    "scores are uncorrelated with variances λ, or 1 if whitened",
    holds(async (rows, options) => {
      for (const whiten of [false, true]) {
        const { scores, eigenvalues, k } = await pca(rows, { ...options, whiten });
        const columns = columnsOf(scores);
        const expected = diagonal(eigenvalues.slice(0, k).map((value) => (whiten ? 1 : value)));
        expectNear(
          columns.flatMap((x) => columns.map((y) => covariance(x, y))),
          expected.flat(),
        );
      }
    }),
  );

  test(
    "the total variance is kept",
    holds(async (rows, options) => {
      const total = sum(columnsOf(rows).map((x) => (options.scale ? 1 : covariance(x, x))));
      expect(sum((await pca(rows, options)).eigenvalues)).toBeCloseTo(total, 9);
    }),
  );

  test(
    "λ = σ²/(n − 1) of the centred data",
    holds(async (rows, { dimensions }) => {
      const means = columnsOf(rows).map((x) => sum(x) / rows.length);
      const svd = await truncatedSvd(
        rows.map((x) => x.map((value, j) => value - means[j])),
        { dimensions, tolerance: 1e-10 },
      );
      const { eigenvalues, k } = await pca(rows, { dimensions, scale: false });
      expectNear(
        eigenvalues.slice(0, k),
        svd.singularValues.map((value) => value ** 2 / (rows.length - 1)),
      );
    }),
  );

  test(
    "the squared reconstruction error is n − 1 times the dropped eigenvalues",
    holds(async (rows, options) => {
      const { model, scores, eigenvalues, k, reconstruction } = await pca(rows, { ...options, whiten: true });
      const errors = reconstructRows(model, scores).map((x, i) =>
        sum(x.map((value, j) => ((value - rows[i][j]) / model.scale[j]) ** 2)),
      );
      expectNear(reconstruction!.errors, errors);
      expect(reconstruction!.total).toBeCloseTo((rows.length - 1) * sum(eigenvalues.slice(k)), 8);
    }),
  );

  test(
    "a rotation rebuilds the same rows, and its scores have the correlations that it states",
    holds(async (rows, options) => {
      const plain = await pca(rows, options);
      for (const rotate of ["varimax", "promax"] as const) {
        const { model, scores, rotated, k } = await pca(rows, { ...options, rotate });
        expectNear(
          reconstructRows(model, scores).flat(),
          reconstructRows(plain.model, plain.scores).flat(),
          1e-4,
        );
        expectNear(applyPca(JSON.parse(JSON.stringify(model)), rows).scores.flat(), scores.flat());
        const columns = columnsOf(scores);
        if (k > 1)
          expectNear(
            columns.flatMap((x) => columns.map((y) => covariance(x, y))),
            rotated!.correlations.flat(),
            1e-4,
          );
      }
    }),
  );

  test(
    "sparse input gives the same result as dense",
    holds(async (rows, options) => {
      const thinned = rows.map((x, i) => x.map((value, j) => ((i + j) % 3 === 0 ? value : 0)));
      const [dense, sparse] = [
        await pca(thinned, options),
        await pca(csrFromDense(fromRows(thinned)), options),
      ];
      expectNear(sparse.eigenvalues, dense.eigenvalues);
      expect(sparse.reconstruction!.total).toBeCloseTo(dense.reconstruction!.total, 7);
    }),
  );
});

test("a large matrix gets only the leading components that its rule needs", async () => {
  const rows = noise(2, 600, 604).map((z) => z.slice(4).map((own, j) => 5 * z[j % 4] + own));
  const { k, complete, eigenvalues, cumulative } = await pca(rows);
  expect({ k, complete }).toEqual({ k: 4, complete: false });
  expect(eigenvalues.length).toBeLessThan(599);
  expect(cumulative[3]).toBeCloseTo(25 / 26, 2);
});

describe("--robust", () => {
  test.each([
    [200, 3],
    [40, 10],
    [60, 200],
  ])("recovers a planted axis under 10%% gross outliers, in %i × %i", async (n, p) => {
    const rows = noise(3, n, p).map((z, i) =>
      z.map((value, j) => (j === 0 ? 10 * value : value + (j === 1 && i < n / 10 ? 80 : 0))),
    );
    const options = { scale: false, dimensions: 1 };
    const robust = await pca(rows, { ...options, robust: true });
    expect((await pca(rows, options)).components[0][1]).toBeGreaterThan(0.95);
    expect(robust.components[0][0]).toBeGreaterThan(0.95);
    expect(robust.outliers.filter(({ index }) => index < n / 10)).toHaveLength(n / 10);
    expect(robust.outliers.length).toBeLessThanOrEqual(n / 10 + 2);
    expect(robust.observations).toBe(n - robust.outliers.length);
  });

  test("does not take the minority of a yes/no column for outliers", async () => {
    const rows = noise(4, 200, 3).map((z, i) => [...z, i % 4 === 0 ? 1 : 0, z[0] + z[1]]);
    expect((await pca(rows, { robust: true })).outliers.length).toBeLessThanOrEqual(2);
  });
});

describe("outliers in wide data", () => {
  const wide = (seed: number) =>
    noise(seed, 20, 52).map((z) => z.slice(2).map((own, j) => 3 * z[j % 2] + own));
  const found = async (rows: number[][]) =>
    (await pca(rows, { dimensions: 2 })).outliers.map(({ index }) => index);

  test("clean rows are not listed", async () => {
    for (let seed = 1; seed <= 10; seed++) expect(await found(wide(seed))).toEqual([]);
  });

  test("two that are alike do not vouch for each other", async () => {
    const rows = wide(2);
    const far = noise(9, 1, 50)[0].map((value) => 30 * value);
    expect(
      (
        await found(
          rows.with(3, far).with(
            4,
            far.map((value, j) => value + rows[4][j] / 9),
          ),
        )
      ).sort(),
    ).toEqual([3, 4]);
  });

  test("one wild cell is found, though scaling would hide it", async () => {
    const rows = wide(1);
    expect(await found(rows.with(7, rows[7].with(3, 4000)))).toEqual([7]);
  });
});

describe("classification", () => {
  test("chooses a few components where the many would drown the classes, and new rows are classified on those", async () => {
    const rows = noise(7, 60, 150).map((z, i) => z.map((value, j) => value + (j < 30 ? i % 2 : 0)));
    const classes = rows.map((_, i) => String(i % 2));
    const { classification, model } = await pca(rows, { classes });
    expect(classification!.linear.accuracy).toBeGreaterThan(0.95);
    expect(classification!.quadratic.accuracy).toBeGreaterThan(0.9);
    expect(applyPca(model, rows).predicted).toEqual(classes);
  });

  test("choosing components does not flatter noise", async () => {
    const accuracies: number[] = [];
    for (let seed = 1; seed <= 12; seed++) {
      const rows = noise(seed, 30, 25);
      accuracies.push(
        (await pca(rows, { classes: rows.map((_, i) => String(i % 2)) })).classification!.linear.accuracy,
      );
    }
    expect(sum(accuracies) / accuracies.length).toBeLessThan(0.55);
  });

  test("cross-validated Fisher's scores still show classes that are there", async () => {
    const rows = noise(8, 45, 120).map((z, i) =>
      z.map((value, j) => value + (j < 60 && j % 3 === i % 3 ? 1.2 : 0)),
    );
    const { discriminant } = await pca(rows, {
      classes: rows.map((_, i) => String(i % 3)),
      discriminant: true,
      dimensions: 40,
    });
    const { scores, crossValidated } = discriminant!;
    const nearest = scores.map((own, i) => {
      const distances = scores.map((other, at) =>
        at === i ? Infinity : Math.hypot(own[0] - other[0], own[1] - other[1]),
      );
      return distances.indexOf(Math.min(...distances));
    });
    expect(crossValidated).toBe(true);
    expect(nearest.filter((other, i) => other % 3 === i % 3).length).toBeGreaterThan(38);
  });

  test("a continuous column is refused, and many numbered classes are not", async () => {
    await expectFailure(
      pcaFile(corpus("iris"), { classify: "Sepal.Length" }),
      "INVALID_INPUT",
      /35 different numbers/,
    );
    const rows = noise(9, 120, 2);
    expect(
      (await pca(rows, { classes: rows.map((_, i) => String(i % 40)) })).classification!.classes,
    ).toHaveLength(40);
  });

  test("tells the species of iris apart", async () => {
    const { classification } = await pcaFile(corpus("iris"), { dimensions: 4, classify: "Species" });
    expect(classification!.linear.accuracy).toBeGreaterThan(0.96);
    expect(classification!.quadratic.confusion.map(sum)).toEqual([50, 50, 50]);
  });

  test("only the quadratic classifier separates classes that differ in spread", async () => {
    const rows = noise(5, 300, 4).map((z, i) => z.map((value) => value * (i % 2 ? 6 : 1)));
    const { classification } = await pca(rows, { dimensions: 4, classes: rows.map((_, i) => String(i % 2)) });
    expect(classification!.quadratic.accuracy).toBeGreaterThan(0.9);
    expect(classification!.linear.accuracy).toBeLessThan(0.7);
  });

  test("finds nothing in noise, however many components it has to overfit with", async () => {
    const rows = noise(6, 60, 80);
    const { classification } = await pca(rows, {
      dimensions: 50,
      classes: rows.map((_, i) => String(i % 2)),
    });
    expect(classification!.linear.accuracy).toBeLessThan(0.7);
  });
});
