import type { PcaResult } from "../../tables/index.js";
import { fixed, largestSize, percent, significant } from "../../tables/reports/format.js";
import { classifiers, describeDistances, describePca, describeRules } from "../../tables/reports/wording.js";
import { counted } from "../output.js";
import {
  headings,
  leading,
  loadingRows,
  MAX_COLUMNS,
  MAX_ROWS,
  name,
  paragraphs,
  scoreSection,
  section,
} from "./tables.js";

const MAX_OUTLIERS = 20;
const MAX_CLASSES = 12;

/** `applied` is true when a saved model met new rows. */
export function layOutPca(result: PcaResult, applied: boolean): string {
  const { k, variables, loadings, matches, reconstruction, rows } = result;
  if (applied) {
    return paragraphs([
      `Projected ${counted(rows.length, result.image ? "image" : "row")} onto ${counted(k, "saved component")}.`,
      matches ? matchSection(matches) : scoreSection("PC", rows, result.scores, result.predicted),
      outlierSection(result),
    ]);
  }
  const unit = result.scaled ? 1 : largestSize(loadings);
  return paragraphs([
    describePca(result),
    spectrumSection(result),
    describeRules(result),
    !result.image &&
      section(
        leading("Loadings", k),
        ["", ...headings("PC", k)],
        loadingRows(variables, loadings, unit),
        variables.length,
      ),
    reconstruction &&
      `Rebuilding the rows from ${counted(k, "component")} leaves a squared error of ${significant(reconstruction.total)}.`,
    outlierSection(result),
    classificationSection(result),
    discriminantSection(result),
  ]);
}

function spectrumSection({ k, eigenvalues, proportion, cumulative }: PcaResult): string {
  const rows = eigenvalues
    .slice(0, Math.min(MAX_ROWS, Math.max(k + 2, 12)))
    .map((value, c) => [
      `PC${c + 1}`,
      significant(value),
      percent(proportion[c]),
      percent(cumulative[c]),
      c < k ? "kept" : "",
    ]);
  return section("Variance", ["", "eigenvalue", "share", "cumulative", ""], rows, eigenvalues.length);
}

function outlierSection(result: PcaResult): string | undefined {
  const { outliers, mahalanobis } = result;
  if (!mahalanobis) return undefined;
  if (outliers.length === 0) return describeDistances(result, mahalanobis);
  const rows = outliers.slice(0, MAX_OUTLIERS).map(({ row, distance }) => [name(row), fixed(distance)]);
  return section(describeDistances(result, mahalanobis), ["row", "distance"], rows, outliers.length);
}

function classificationSection({ classification, k }: PcaResult): string | undefined {
  if (!classification) return undefined;
  const { classes, folds, linear } = classification;
  const accuracies = classifiers(classification).map(([method, { accuracy }]) => [method, percent(accuracy)]);
  const mistakes = linear.confusion
    .flatMap((counts, a) => counts.flatMap((count, b) => (a !== b && count > 0 ? [{ a, b, count }] : [])))
    .sort((x, y) => y.count - x.count)
    .map(({ a, b, count }) => [name(classes[a]), name(classes[b]), String(count)]);
  return paragraphs([
    section(
      `Classification on ${counted(k, "component")}, by ${folds}-fold cross-validation`,
      ["", "accuracy"],
      accuracies,
    ),
    classes.length <= MAX_CLASSES
      ? section(
          "Confusion of the linear classifier (true classes in rows)",
          ["", ...classes.map(name)],
          linear.confusion.map((counts, a) => [name(classes[a]), ...counts.map(String)]),
        )
      : mistakes.length > 0 &&
        section(
          "Mistakes of the linear classifier",
          ["true", "predicted", "rows"],
          mistakes.slice(0, MAX_OUTLIERS),
          mistakes.length,
        ),
  ]);
}

function discriminantSection({ discriminant, variables, image }: PcaResult): string | undefined {
  if (!discriminant) return undefined;
  const axes = discriminant.axes.slice(0, MAX_COLUMNS);
  const rows = (image ? [] : variables)
    .slice(0, MAX_ROWS)
    .map((variable, j) => [name(variable), ...axes.map((axis) => significant(axis[j]))]);
  const shares = ["share of separation", ...axes.map((_, c) => percent(discriminant.proportion[c]))];
  const title = leading("Fisher's discriminant axes", discriminant.axes.length);
  return section(
    title,
    ["", ...headings("LD", axes.length)],
    [shares, ...rows],
    image ? 1 : variables.length + 1,
  );
}

function matchSection(matches: NonNullable<PcaResult["matches"]>): string {
  const rows = matches
    .slice(0, MAX_ROWS)
    .map(({ row, match, label, distance }) => [
      name(row),
      name(match),
      name(label ?? ""),
      significant(distance),
    ]);
  return section("Nearest matches", ["image", "match", "label", "distance"], rows, matches.length);
}
