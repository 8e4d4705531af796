import * as Plot from "@observablehq/plot";
import type { PcaResult } from "../pca/types.js";
import { biplot, sampleNote, sampleRows } from "./biplot.js";
import { largestSize, percent, significant } from "./format.js";
import { heatMap, loadingsPanel } from "./heat-map.js";
import { chart, page, panel, table } from "./page.js";
import { ALERT, countAxis, cumulativeChart, MUTED, screeChart } from "./spectrum.js";
import { classifiers, describeDistances, describePca, describeRules } from "./wording.js";

const MAX_LISTED = 15;
const MAX_CLASSES = 60;

/** A PCA as one offline HTML page. `source` names the data. */
export function pcaReport(result: PcaResult, source: string): string {
  const { k, eigenvalues, proportion, noise, image, discriminant, rows } = result;
  const axes = proportion.slice(0, Math.min(k, 2)).map((share, c) => `PC${c + 1} (${percent(share)})`);
  const arrows = k > 1 && !image;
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
      (arrows || rows.length > 0) &&
        panel(
          arrows ? "Biplot" : "Scores",
          `${rows.length > 0 ? "Points are rows; hover for their names. " : ""}${arrows ? "Arrows are the longest loadings, stretched to fit." : ""}${sampleNote(rows.length)}`,
          biplot({ ...result, loadings: arrows ? result.loadings : [] }, axes),
        ),
      !image && loadingsPanel(result.variables, result.loadings, "PC", result.scaled),
      outlierPanel(result),
      classificationPanel(result),
      discriminant &&
        panel(
          "Fisher's discriminant axes",
          `The directions that separate the classes best.${sampleNote(rows.length)}`,
          biplot(
            { ...result, scores: discriminant.scores, loadings: [] },
            discriminant.proportion.slice(0, 2).map((share, c) => `LD${c + 1} (${percent(share)})`),
          ),
        ),
    ],
  );
}

function outlierPanel(result: PcaResult): string | undefined {
  const { mahalanobis, outliers, rows, reconstruction } = result;
  if (!mahalanobis || !reconstruction) return undefined;
  const point = (i: number): [number, number] => [i + 1, mahalanobis.distances[i]];
  const plot = chart({
    x: countAxis("Row", rows.length),
    y: { label: "Mahalanobis distance", zero: true, nice: true, grid: true },
    marks: [
      Plot.ruleY([mahalanobis.cutoff], { stroke: ALERT, strokeDasharray: "4 3" }),
      Plot.dot(sampleRows(rows.length).map(point), {
        fill: MUTED,
        r: 2.5,
        title: ([place]: number[]) => rows[place - 1],
      }),
      Plot.dot(
        outliers.slice(0, 1000).map(({ index }) => point(index)),
        { fill: ALERT, r: 3.5, title: (_, i) => outliers[i].row },
      ),
    ],
  });
  const listed = outliers
    .slice(0, MAX_LISTED)
    .map(({ row, index, distance }) => [row, distance.toFixed(2), significant(reconstruction.errors[index])]);
  return panel(
    "Outliers",
    `${describeDistances(result, mahalanobis)}${outliers.length > MAX_LISTED ? ` The ${MAX_LISTED} farthest are listed.` : ""}${sampleNote(rows.length)}`,
    plot + (listed.length > 0 ? table(["Row", "Distance", "Squared reconstruction error"], listed) : ""),
  );
}

function classificationPanel({ classification }: PcaResult): string | undefined {
  if (!classification) return undefined;
  const { classes, folds, linear } = classification;
  const accuracies = table(
    ["Classifier", "Accuracy"],
    classifiers(classification).map(([method, { accuracy }]) => [method, percent(accuracy)]),
  );
  const caption = `By ${folds}-fold cross-validation, with the PCA fitted inside each fold.`;
  if (classes.length > MAX_CLASSES) return panel("Classification", caption, accuracies);
  return panel(
    "Classification",
    `${caption} The matrix is the linear classifier's, with true classes in rows.`,
    `${accuracies}<br>${heatMap(classes, classes, linear.confusion, largestSize(linear.confusion), String)}`,
  );
}
