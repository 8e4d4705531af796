import { page, panel, table } from "../../outputs/page.js";
import type { PcaResult } from "../pca/types.js";
import { biplot, biplotCaption } from "./biplot.js";
import { maxMagnitude, percent } from "./format.js";
import { heatMap, patternPanels } from "./heat-map.js";
import { outlierPanel } from "./outliers.js";
import { cumulativeChart, screeChart } from "./spectrum.js";
import {
  accuracyTable,
  componentPrefix,
  describeFisherScores,
  describePca,
  describeRules,
  describeValidation,
} from "./wording.js";

const MAX_CLASSES = 60;
const MAX_HEADING_LENGTH = 10;

/**
 * Renders a PCA result as a self-contained HTML page. `source` is the name of the data, for the title.
 * `plane` is the result to draw in the biplot, which supplies a second component if `result` retains only
 * one.
 */
export function pcaReport(result: PcaResult, source: string, plane: PcaResult = result): string {
  const { k, eigenvalues, noise, image, discriminant, rotated, scaled } = result;
  const prefix = componentPrefix(result);
  const axes = (prefix: string, shares: readonly number[]): string[] =>
    shares.slice(0, 2).map((share, c) => `${prefix}${c + 1} (${percent(share)})`);
  const points = { ...plane, loadings: image ? [] : plane.loadings };
  const fisher = discriminant && { ...result, scores: discriminant.scores, loadings: [] };
  return page(
    `Principal components of ${source}`,
    [describePca(result), describeRules(result)],
    result.warnings,
    [
      panel(
        "Scree plot",
        `Kept components are blue.${noise && noise.length > 1 ? " Noise stays below the dashed line 95% of the time." : ""}`,
        screeChart(eigenvalues, k, "Component", noise),
      ),
      panel(
        "Cumulative variance",
        `The dashed line marks ${percent(result.rules.share)}.`,
        cumulativeChart(result.cumulative, k, "Components", result.rules.share),
      ),
      panel(
        image ? "Scores" : "Biplot",
        `${biplotCaption(points, image ? "images" : "rows")}${plane.k > k ? " PC2 is drawn, though it is not kept." : ""}`,
        biplot(points, axes(prefix, rotated?.proportion ?? plane.proportion.slice(0, plane.k))),
      ),
      ...(image ? [] : patternPanels(result, rotated?.correlations ?? [], "Component", prefix, scaled)),
      outlierPanel(result),
      classificationPanel(result),
      fisher &&
        panel(
          "Fisher's discriminant axes",
          `The directions that separate the classes best. ${biplotCaption(fisher, "rows")} ${describeFisherScores(discriminant)}`,
          biplot(fisher, axes("LD", discriminant.proportion)),
        ),
    ],
  );
}

function classificationPanel({ classification }: PcaResult): string | undefined {
  if (!classification) return undefined;
  const { classes, linear } = classification;
  const { head, cells } = accuracyTable(classification);
  const caption = `${describeValidation(classification)}.`;
  if (classes.length > MAX_CLASSES) return panel("Classification", caption, table(head, cells));
  const isKeyed = classes.some((name) => name.length > MAX_HEADING_LENGTH);
  const rows = isKeyed ? classes.map((name, c) => `[${c + 1}] ${name}`) : classes;
  const columns = isKeyed ? classes.map((_, c) => `[${c + 1}]`) : classes;
  return panel(
    "Classification",
    `${caption} The matrix is the linear classifier's, with true classes in rows.`,
    table(head, cells) + heatMap(rows, columns, linear.confusion, maxMagnitude(linear.confusion), String),
  );
}
