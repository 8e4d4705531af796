import { expect, test } from "vitest";
import { applyFactors, factorAnalysis, factorAnalysisFile, type FactorResult } from "../../src/tables.js";
import { METHODS, ROTATIONS } from "../../src/tables/options.js";
import { describeTests } from "../../src/tables/reports/wording.js";
import { dot, range } from "../../src/tables/stats/data.js";
import { columnsOf, matchUp } from "./reference.js";
import { corpus, expectFailure, expectNear, noise } from "./support.js";

const planted = noise(1, 400, 12).map((z) => z.slice(3).map((own, j) => z[j % 3] + 0.4 * z[0] + own));

/** L·Φ·Lᵀ. */
const common = ({ loadings, factorCorrelations }: Pick<FactorResult, "loadings" | "factorCorrelations">) =>
  loadings.map((a) =>
    loadings.map((b) =>
      dot(
        a,
        factorCorrelations.map((entries) => dot(entries, b)),
      ),
    ),
  );

test.each(METHODS)("%s: every rotation keeps the common variance and the communalities", async (method) => {
  const plain = await factorAnalysis(planted, { method, rotate: "none" });
  expect(plain.k).toBe(3);
  expectNear(
    plain.uniquenesses,
    plain.communalities.map((value) => 1 - value),
    1e-6,
  );
  for (const rotate of ROTATIONS) {
    const rotated = await factorAnalysis(planted, { method, rotate });
    expectNear(common(rotated).flat(), common(plain).flat());
    if (rotate === "varimax")
      expectNear(
        rotated.loadings.map((entries) => dot(entries, entries)),
        plain.communalities,
      );
  }
});

test.each(["oblimin", "promax"] as const)(
  "%s recovers two equal blocks, whose unrotated axes are a saddle",
  async (rotate) => {
    const loadings = [0, 0, 0, 1, 1, 1].map((block) => (block ? [0, 0.8] : [0.8, 0]));
    const matrix = common({
      loadings,
      factorCorrelations: [
        [1, 0.3],
        [0.3, 1],
      ],
    }).map((entries, i) => entries.with(i, 1));
    for (const method of METHODS) {
      const result = await factorAnalysis(matrix, { matrix: true, factors: 2, method, rotate });
      for (const match of matchUp(columnsOf(result.loadings), columnsOf(loadings)))
        expect(match.gap).toBeLessThan(1e-3);
      expect(result.factorCorrelations[0][1]).toBeCloseTo(0.3, 2);
    }
  },
);

test.each(METHODS)("%s: a Heywood case is held at 0.005, and named", async (method) => {
  const matrix = [
    [1, 0.8, 0.8],
    [0.8, 1, 0.5],
    [0.8, 0.5, 1],
  ];
  const result = await factorAnalysis(matrix, {
    matrix: true,
    factors: 1,
    method,
    variables: ["first", "b", "c"],
  });
  expect(result.uniquenesses[0]).toBe(0.005);
  expect(result.warnings).toEqual([expect.stringMatching(/Heywood.*first/)]);
});

test("a model scores new rows as it scored its own, and skips a constant column", async () => {
  const rows = planted.map((entries) => [7, ...entries]);
  const result = await factorAnalysis(rows);
  expectNear(result.loadings.flat(), (await factorAnalysis(planted)).loadings.flat());
  expectNear(
    applyFactors(JSON.parse(JSON.stringify(result.model)), rows.slice(5, 6)).scores[0],
    result.scores[5],
  );
});

test("says when noise holds no factor", async () => {
  expect((await factorAnalysis(noise(2, 200, 8))).warnings.join()).toContain("no factor");
});

test("says when the number of factors is borderline, and only then", async () => {
  const suggested = async (strength: number) => {
    const matrix = range(8).map((a) =>
      range(8).map((b) => (a === b ? 1 : a < 4 && b < 4 ? 0.5 : a >= 4 && b >= 4 ? strength : 0)),
    );
    const result = await factorAnalysis(matrix, { matrix: true, observations: 200 });
    return [result.k, result.parallel!.borderline, describeTests(result)[0].includes("borderline")];
  };
  expect(await suggested(0.01)).toEqual([1, null, false]);
  expect(await suggested(0.095)).toEqual([1, 2, true]);
  expect(await suggested(0.105)).toEqual([2, 1, true]);
  expect(await suggested(0.4)).toEqual([2, null, false]);
});

test("pairs with no rows in common, or correlations that cannot go together, are named", async () => {
  const pairs = (sign: number) =>
    noise(3, 90, 2).map(
      ([x, error], i) =>
        [
          [x, x + error / 9, null],
          [null, x, x + error / 9],
          [x, null, sign ? sign * x + error / 9 : null],
        ][i % 3],
    );
  const options = { missing: "pairwise", variables: ["a", "b", "c"] } as const;
  await expectFailure(
    factorAnalysis(pairs(0), options),
    "INVALID_INPUT",
    /a and c have no correlation: 0 rows/,
  );
  await expectFailure(factorAnalysis(pairs(-1), options), "SINGULAR_MATRIX", /different rows/);
});

test("what cannot be fitted is named", async () => {
  await expectFailure(
    factorAnalysisFile(corpus("USArrests"), { factors: 2 }),
    "TOO_MANY_FACTORS",
    /at most 1/,
  );
  const dependent = planted.map((x) => [...x.slice(0, 4), x[0] + x[1]]);
  const variables = ["a", "b", "c", "d", "both"];
  await expectFailure(factorAnalysis(dependent, { variables }), "SINGULAR_MATRIX", /singular.* a, b, both /);
  await expectFailure(factorAnalysis(planted.slice(0, 9)), "SINGULAR_MATRIX", /9 rows/);
  await expectFailure(
    factorAnalysisFile(corpus("ability.cov"), { matrix: true }),
    "INVALID_OPTION",
    /`observations/,
  );
  await expectFailure(factorAnalysisFile(corpus("ability.cov")), "AMBIGUOUS_INPUT", /`matrix: true`/);
});

test("the limit on variables counts only the chosen columns of a large matrix", async () => {
  const variables = range(600).map((j) => `v${j}`);
  const matrix = range(600).map((i) => range(600).map((j) => (i === j ? 1 : 0.49)));
  const options = { matrix: true, observations: 1000, factors: 1, variables };
  await expect(factorAnalysis(matrix, options)).rejects.toMatchObject({ code: "LIMIT_EXCEEDED" });
  const { loadings } = await factorAnalysis(matrix, { ...options, columns: variables.slice(0, 6) });
  expectNear(loadings.flat(), Array(6).fill(0.7), 1e-3);
});
