import type { PcaResult } from "../../tables.js";
import { maxMagnitude, percent, significant, withDecimals } from "../../tables/reports/format.js";
import {
  accuracyTable,
  componentPrefix,
  describeDistances,
  describeFisherScores,
  describePca,
  describeRules,
  describeValidation,
  outlierTable,
} from "../../tables/reports/wording.js";
import { counted } from "../output.js";
import {
  headings,
  titleWithColumnNote,
  loadingRows,
  MAX_COLUMNS,
  MAX_ROWS,
  nameCell,
  obliqueSections,
  paragraphs,
  scoreSection,
  section,
  varianceSection,
} from "./tables.js";

const MAX_OUTLIERS = 20;
const MAX_CLASSES = 12;
const MAX_HEADING_WIDTH = 14;

/**
 * Formats a PCA result for the terminal. `applied` is true if a saved model was applied to new rows, and
 * `eigenvectors` adds a table of the eigenvectors.
 */
export function layOutPca(result: PcaResult, applied: boolean, eigenvectors: boolean): string {
  const { k, variables, loadings, matches, reconstruction, rows, rotated, image } = result;
  const prefix = componentPrefix(result);
  if (applied) {
    return paragraphs([
      `Projected ${counted(rows.length, result.image ? "image" : "row")} onto ${counted(k, "saved component")}.`,
      matches ? matchSection(matches) : scoreSection(prefix, rows, result.scores, result.predicted),
      eigenvectors && eigenvectorSection(result),
      outlierSection(result),
    ]);
  }
  const unit = result.scaled ? 1 : maxMagnitude(loadings);
  return paragraphs([
    describePca(result),
    spectrumSection(result),
    describeRules(result),
    eigenvectors && eigenvectorSection(result),
    !image &&
      section(
        titleWithColumnNote("Loadings", k),
        ["", ...headings(prefix, k)],
        loadingRows(variables, loadings, unit),
        variables.length,
      ),
    rotated && varianceSection("Variance after rotation", prefix, rotated.variance, rotated.proportion),
    ...(rotated && !image ? obliqueSections(result, rotated.correlations, "Component", prefix, unit) : []),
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

function eigenvectorSection({ k, variables, components }: PcaResult): string {
  const rows = variables
    .slice(0, MAX_ROWS)
    .map((variable, j) => [
      nameCell(variable),
      ...components.slice(0, MAX_COLUMNS).map((component) => withDecimals(component[j], 4)),
    ]);
  return section(titleWithColumnNote("Eigenvectors", k), ["", ...headings("PC", k)], rows, variables.length);
}

function outlierSection(result: PcaResult): string | undefined {
  const { outliers, mahalanobis } = result;
  if (!mahalanobis) return undefined;
  if (outliers.length === 0) return describeDistances(result, mahalanobis);
  const { head, cells } = outlierTable(result, MAX_OUTLIERS);
  const rows = cells.map((texts) => texts.map((text) => nameCell(text)));
  return section(describeDistances(result, mahalanobis), head, rows, outliers.length);
}

function classificationSection({ classification }: PcaResult): string | undefined {
  if (!classification) return undefined;
  const { classes, linear } = classification;
  const { head, cells } = accuracyTable(classification);
  const mistakes = linear.confusion
    .flatMap((counts, a) => counts.flatMap((count, b) => (a !== b && count > 0 ? [{ a, b, count }] : [])))
    .sort((x, y) => y.count - x.count)
    .map(({ a, b, count }) => [nameCell(classes[a]), nameCell(classes[b]), String(count)]);
  return paragraphs([
    section(describeValidation(classification), head, cells),
    classes.length <= MAX_CLASSES
      ? section(
          "Confusion of the linear classifier (true classes in rows)",
          ["", ...classes.map((text) => nameCell(text, MAX_HEADING_WIDTH))],
          linear.confusion.map((counts, a) => [nameCell(classes[a]), ...counts.map(String)]),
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
  const order = [...variables.keys()];
  if (order.length > MAX_ROWS) order.sort((a, b) => Math.abs(axes[0][b]) - Math.abs(axes[0][a]));
  const rows = order
    .slice(0, image ? 0 : MAX_ROWS)
    .map((j) => [nameCell(variables[j]), ...axes.map((axis) => significant(axis[j]))]);
  const shares = ["share of separation", ...axes.map((_, c) => percent(discriminant.proportion[c]))];
  const title = titleWithColumnNote("Fisher's discriminant axes", discriminant.axes.length);
  const table = section(
    title,
    ["", ...headings("LD", axes.length)],
    [shares, ...rows],
    image ? 1 : variables.length + 1,
  );
  return discriminant.crossValidated ? `${table}\n${describeFisherScores(discriminant)}` : table;
}

function matchSection(matches: NonNullable<PcaResult["matches"]>): string {
  const rows = matches
    .slice(0, MAX_ROWS)
    .map(({ row, match, label, distance }) => [
      nameCell(row),
      nameCell(match),
      nameCell(label ?? ""),
      significant(distance),
    ]);
  return section("Nearest matches", ["image", "match", "label", "distance"], rows, matches.length);
}
