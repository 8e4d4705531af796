import { page, panel, table } from "../../outputs/page.js";
import type { FactorResult } from "../factors/types.js";
import { biplot, biplotCaption } from "./biplot.js";
import { fixed, percent } from "./format.js";
import { patternPanels } from "./heat-map.js";
import { cumulativeChart, screeChart } from "./spectrum.js";
import { describeFactors, describeTests } from "./wording.js";

/** Renders a factor analysis as a self-contained HTML page. `source` is the name of the data, for the title. */
export function factorReport(result: FactorResult, source: string): string {
  const { k, variables, parallel, proportion } = result;
  const factors = proportion.map((_, c) => `F${c + 1}`);
  const axes = proportion.slice(0, 2).map((share, c) => `${factors[c]} (${percent(share)})`);
  let reached = 0;
  const cumulative = proportion.map((share) => {
    reached += share;
    return reached;
  });
  const measures = variables.map((variable, j) => [
    variable,
    ...[result.communalities, result.uniquenesses, result.kmoByVariable].map((values) => fixed(values[j])),
  ]);
  return page(
    `Factor analysis of ${source}`,
    [describeFactors(result), ...describeTests(result)],
    result.warnings,
    [
      parallel !== null &&
        panel(
          "Scree plot",
          "Eigenvalues of the common variance. Noise stays below the dashed line 95% of the time.",
          screeChart(parallel.observed, k, "Factor", parallel.thresholds),
        ),
      panel(
        "Cumulative variance",
        "The share of the whole variance that the factors explain.",
        cumulativeChart(cumulative, k, "Factors"),
      ),
      panel("Biplot", biplotCaption(result, "the rows' regression scores"), biplot(result, axes)),
      ...patternPanels(result, result.factorCorrelations, "Factor", "F", true),
      panel(
        "Variables",
        "The variance that each one shares with the factors, the rest, and its sampling adequacy.",
        table(["", "communality", "uniqueness", "KMO"], measures),
      ),
    ],
  );
}
