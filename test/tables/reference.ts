/** Compares results with R's figures. Shared by the tests and scripts/agreement.ts. */
import { readFileSync } from "node:fs";
import { factorAnalysisFile, type FactorFileOptions, pcaFile } from "../../src/tables.js";

type Rows = readonly (readonly number[])[];
type Test = { statistic: number; df: number; p: number | null };

interface Reference {
  variables: string[];
  observations: number;
  factors: number;
  pca: Record<"covariance" | "correlation", { eigenvalues: number[]; components: Rows }>;
  kmo: number;
  bartlett: Test;
  mlTest: Test;
  mahalanobisSquared?: number[];
  fa: Record<
    string,
    { loadings: Rows; uniquenesses: number[]; factorCorrelations?: Rows; regressionScores?: Rows }
  >;
}

/** The largest difference allowed. Eigenvalues, distances and tests are relative, and the rest absolute. */
export const LIMITS = {
  eigenvalues: 1e-8,
  components: 1e-8,
  distances: 1e-8,
  loadings: 3e-3,
  uniquenesses: 1e-3,
  correlations: 3e-3,
  scores: 3e-3,
  tests: 1e-6,
};

export function gap(actual: readonly number[], expected: readonly number[]) {
  return Math.max(...expected.map((value, i) => Math.abs(actual[i] - value)));
}

export function relativeGap(actual: readonly number[], expected: readonly number[]) {
  return Math.max(...expected.map((value, i) => (actual[i] === value ? 0 : Math.abs(actual[i] / value - 1))));
}

export const columnsOf = (rows: Rows) => rows[0].map((_, c) => rows.map((entries) => entries[c]));

/** For each expected vector, the nearest actual one and the sign that brings it there. */
export function matchUp(actual: Rows, expected: Rows) {
  return expected.map(
    (wanted) =>
      actual
        .flatMap((vector, at) =>
          [1, -1].map((sign) => ({
            at,
            sign,
            gap: gap(
              vector.map((value) => sign * value),
              wanted,
            ),
          })),
        )
        .sort((a, b) => a.gap - b.gap)[0],
  );
}

/** The largest difference of each kind between our results for a table and R's. */
export async function differences(table: string, referenceFile: string) {
  const reference: Reference = JSON.parse(readFileSync(referenceFile, "utf8"));
  const { variables: columns, observations, factors, mahalanobisSquared } = reference;
  const input = mahalanobisSquared ? { columns } : { columns, matrix: true, observations };
  const worst = Object.fromEntries(Object.keys(LIMITS).map((kind) => [kind, 0])) as typeof LIMITS;
  const note = (kind: keyof typeof LIMITS, ...gaps: number[]) =>
    (worst[kind] = Math.max(worst[kind], ...gaps));
  const figures = (test: Test | null) => [test?.statistic ?? NaN, test?.df ?? NaN, test?.p ?? NaN];

  for (const [basis, expected] of Object.entries(reference.pca)) {
    const result = await pcaFile(table, { ...input, scale: basis === "correlation", dimensions: "100%" });
    note("eigenvalues", relativeGap(result.eigenvalues, expected.eigenvalues));
    note("components", ...matchUp(result.components, expected.components).map((match) => match.gap));
    note(
      "distances",
      relativeGap(result.mahalanobis?.distances.map((d) => d * d) ?? [], mahalanobisSquared ?? []),
    );
  }
  for (const [name, expected] of Object.entries(reference.fa)) {
    const [method, rotate] = name.split(" ");
    const result = await factorAnalysisFile(table, {
      ...input,
      factors,
      method,
      rotate,
    } as FactorFileOptions);
    const matches = matchUp(columnsOf(result.loadings), columnsOf(expected.loadings));
    const arranged = (entries: readonly number[], by = 1) =>
      matches.map(({ at, sign }) => by * sign * entries[at]);
    note("loadings", ...matches.map((match) => match.gap));
    note("uniquenesses", gap(result.uniquenesses, expected.uniquenesses));
    expected.factorCorrelations?.forEach((entries, a) => {
      note("correlations", gap(arranged(result.factorCorrelations[matches[a].at], matches[a].sign), entries));
    });
    expected.regressionScores?.forEach((entries, i) =>
      note("scores", gap(arranged(result.scores[i]), entries)),
    );
    note(
      "tests",
      relativeGap([result.kmo, ...figures(result.bartlett)], [reference.kmo, ...figures(reference.bartlett)]),
    );
    if (method === "ml") note("tests", relativeGap(figures(result.mlTest), figures(reference.mlTest)));
  }
  return worst;
}
