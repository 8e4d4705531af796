// Tables that are easy to misread, with R's answers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { factorAnalysisFile, pca, pcaFile, svdFile } from "../../src/tables.js";
import { sum } from "../../src/tables/stats/data.js";
import { latent, root, scratch } from "../support/cli.js";
import { columnsOf, gap, matchUp } from "./reference.js";
import { corpus, expectFailure, expectNear, sample } from "./support.js";

const R = JSON.parse(readFileSync(join(root, "test/fixtures/tables/figures.json"), "utf8"));
const ITEMS = Array.from({ length: 12 }, (_, j) => `Q${j + 1}`);
const TESTS = [corpus("HolzingerSwineford1939"), { columns: ["x1:x9"] }] as const;

/** The largest difference between two sets of columns, in whatever order and signs. */
const apart = (actual, expected) =>
  Math.max(...matchUp(columnsOf(actual), columnsOf(expected)).map((match) => match.gap));

describe("what is data", () => {
  test("a first row of numbers", async () => {
    expectNear((await svdFile(sample("no-header"), { dimensions: 2 })).singularValues, [10.95, 3.653], 5e-4);
  });

  test("not subtotals, nor a mean and a standard deviation", async () => {
    expectNear(
      (await pcaFile(sample("subtotals"))).eigenvalues,
      (await pcaFile(corpus("USArrests"))).eigenvalues,
    );
    await expect(pcaFile(sample("mean-and-sd"))).rejects.toThrow("line 33, 34");
    const { proportion } = await pcaFile(sample("mean-and-sd"), { dropLines: [33, 34] });
    expect(proportion[0]).toBeCloseTo(0.531, 3);
    expect((await pcaFile(sample("mean-and-sd"), { allRows: true })).observations).toBe(32);
  });

  test.each([
    ["id-first", "PID", "id"],
    ["id-second", "PID", "id"],
    ["qualtrics", "LocationLatitude", "platform"],
  ])("%s: not %s, unless it is named", async (name, column, reason) => {
    const { variables, setAside, warnings } = await factorAnalysisFile(sample(name));
    expect(variables).toEqual(ITEMS);
    expect(setAside).toContainEqual({ column, reason });
    for (const aside of setAside) expect(warnings.join()).toContain(aside.column);
    expect((await pcaFile(sample(name), { columns: ["*", column] })).variables).toEqual([column, ...ITEMS]);
  });
});

describe("missing values", () => {
  test("99 stops the run, and the flag that it names gives the answer for blanks", async () => {
    const { status, stderr } = latent(scratch(), ["fa", sample("likert-99")]);
    expect([status, stderr]).toEqual([
      1,
      expect.stringMatching(/column Q1 holds 99.*--na 99 .*--all-values/),
    ]);
    const { loadings, k } = await factorAnalysisFile(sample("likert-blank"));
    expect(k).toBe(3);
    expect((await factorAnalysisFile(sample("likert-99"), { na: [99] })).loadings).toEqual(loadings);
    expect((await factorAnalysisFile(sample("likert-null"))).loadings).toEqual(loadings);
    expect(latent(scratch(), ["fa", sample("likert-99"), "--na", "-99,99"]).stdout).toContain("3 factors");
  });

  test("answers in words are the numbers of their scale", async () => {
    const [words, numbers] = await Promise.all(
      ["likert-words", "likert"].map((name) => factorAnalysisFile(sample(name), { columns: ["Q*"] })),
    );
    expect(words.loadings).toEqual(numbers.loadings);
  });

  test("pairwise deletion gives psych's factors and R's eigenvalues", async () => {
    const result = await factorAnalysisFile(sample("likert-blank"), { missing: "pairwise" });
    expect([result.observations, result.scores.length]).toEqual([250, 250]);
    expect(apart(result.loadings, R.pairwise.factors.loadings)).toBeLessThan(1e-4);
    expectNear(Object.values(result.fit!) as number[], Object.values(R.pairwise.factors.fit), 1e-3);
    for (const scale of [true, false]) {
      const { eigenvalues } = await pcaFile(sample("likert-blank"), { missing: "pairwise", scale });
      expectNear(eigenvalues, R.pairwise[scale ? "correlation" : "covariance"], 1e-6);
    }
    await expectFailure(
      svdFile(sample("likert-blank"), { dimensions: 1, missing: "pairwise" }),
      "INVALID_OPTION",
    );
  });
});

describe("factors and rotated components", () => {
  test.each(Object.keys(R.factors))("%s: the fit and the structure are psych's", async (name) => {
    const [method, factors] = name.split(" ");
    const { fit, structure } = await factorAnalysisFile(TESTS[0], {
      ...TESTS[1],
      factors: Number(factors),
      method,
    } as never);
    const { bic, ...indices } = R.factors[name].fit;
    expectNear([fit!.rmsr, fit!.rmsea!, fit!.tli!], Object.values(indices), 1e-5);
    expect(fit!.bic).toBeCloseTo(bic, 2);
    expect(apart(structure, R.factors[name].structure)).toBeLessThan(1e-4);
  });

  test.each(["varimax", "promax", "oblimin"] as const)("%s gives psych's principal", async (rotate) => {
    const result = await pcaFile(TESTS[0], { ...TESTS[1], rotate });
    const expected = R.rotated[rotate];
    expect(result.k).toBe(3);
    expect(apart(result.loadings, expected.loadings)).toBeLessThan(1e-4);
    expect(apart(result.structure ?? result.loadings, expected.structure)).toBeLessThan(1e-4);
    expect(apart(result.scores.slice(0, 6), expected.scores)).toBeLessThan(1e-3);
    const sizes = (rows) => rows.flat().map(Math.abs);
    if (rotate !== "varimax")
      expectNear(sizes(result.rotated!.correlations), sizes(expected.correlations), 1e-4);
    expectNear(result.rotated!.variance, expected.variance, 1e-4);
  });

  test("svd names each dimension's heaviest columns", async () => {
    const { variables, components } = await svdFile(sample("counts"), { dimensions: 2 });
    expect(variables).toEqual(["ship", "boat", "ocean", "wood", "tree"]);
    expect(apart(columnsOf(components!), columnsOf(R.counts.components))).toBeLessThan(1e-7);
    expect(latent(scratch(), ["svd", sample("counts"), "-k", "2"]).stdout).toMatch(
      /1 {2}wood 0.703, ocean .*\n {2}2 {2}tree /,
    );
  });

  test("pca prints its eigenvectors on request", () => {
    const printed = (...flags: string[]) => latent(scratch(), ["pca", corpus("USArrests"), ...flags]).stdout;
    expect(printed("--eigenvectors")).toMatch(/Eigenvectors\n.*\n +Murder +0\.5359 +-0\.4182/);
    expect(printed()).not.toContain("Eigenvectors");
  });
});

describe("discrimination", () => {
  test.each([
    ["crabs", sample("crabs"), "sp"],
    ["fgl", sample("fgl"), "type"],
    ["iris", corpus("iris"), "Species"],
  ])("%s is classified as well as by MASS::lda", async (name, path, classify) => {
    const { classification, discriminant } = await pcaFile(path, { classify, discriminant: true });
    const expected = R.lda[name];
    expect(classification!.baseline).toBeCloseTo(expected.baseline, 6);
    expect(gap([classification!.linear.accuracy], [expected.leaveOneOut])).toBeLessThan(
      name === "fgl" ? 0.04 : 0.001,
    );
    expect(apart(columnsOf(discriminant!.axes), columnsOf(expected.axes))).toBeLessThan(1e-3);
    expect(discriminant!.crossValidated).toBe(name === "fgl");
    if (name !== "fgl") expect(apart(discriminant!.scores.slice(0, 6), expected.scores)).toBeLessThan(1e-5);
  });

  test("a robust fit keeps most of every class, and every row is tested", async () => {
    const { classification, outliers, labels } = await pcaFile(sample("fgl"), {
      classify: "type",
      robust: true,
    });
    const sizes = classification!.linear.confusion.map(sum);
    expect(sizes).toEqual([13, 29, 9, 17, 70, 76]);
    classification!.classes.forEach((name, c) =>
      expect(outliers.filter(({ index }) => labels![index] === name).length).toBeLessThanOrEqual(
        sizes[c] / 2,
      ),
    );
  });

  test.each([undefined, 30])(
    "Fisher's scores of noise do not part its groups (k: %s)",
    async (dimensions) => {
      const { discriminant, labels } = await pcaFile(sample("wide-noise"), {
        classify: "grp",
        discriminant: true,
        dimensions,
      });
      const [a, b] = ["A", "B"].map((group) =>
        discriminant!.scores.filter((_, i) => labels![i] === group).flat(),
      );
      const ordered = sum(a.map((x) => b.filter((y) => x > y).length)) / (a.length * b.length);
      expect(discriminant!.crossValidated).toBe(true);
      expect(Math.abs(ordered - 0.5)).toBeLessThan(0.25);
    },
  );
});

describe("outliers", () => {
  test.each([false, true])("a gross one is found in wide data (robust: %s)", async (robust) => {
    expect((await pcaFile(sample("wide-outlier"), { robust })).outliers.map(({ row }) => row)).toEqual(["5"]);
  });

  test("a robust fit finds the masked outliers that covMcd finds", async () => {
    const { outliers } = await pca(R.mcd.hbk.rows, { robust: true });
    expect(outliers.map(({ index }) => index + 1).sort((a, b) => a - b)).toEqual(R.mcd.hbk.outliers);
  });

  test("it lists none in stackloss, where covMcd lists as many as it does in half of all clean samples", async () => {
    expect((await pcaFile(sample("stackloss"), { robust: true })).outliers).toEqual([]);
    expect([R.mcd.stackloss.length, Math.round(10 * R.mcd.cleanFiveOrMore)]).toEqual([5, 5]);
  });
});
