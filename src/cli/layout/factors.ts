import type { FactorResult } from "../../tables/index.js";
import { fixed, percent } from "../../tables/reports/format.js";
import { describeFactors, describeTests, isOblique } from "../../tables/reports/wording.js";
import { counted } from "../output.js";
import { headings, leading, loadingRows, MAX_COLUMNS, paragraphs, scoreSection, section } from "./tables.js";

/** `applied` is true when a saved model met new rows. */
export function layOutFactors(result: FactorResult, applied: boolean): string {
  const { k, variables, loadings, communalities, uniquenesses, rows } = result;
  if (applied) {
    return paragraphs([
      `Scored ${counted(rows.length, "row")} on ${counted(k, "saved factor")}.`,
      scoreSection("F", rows, result.scores),
    ]);
  }
  const factors = headings("F", k);
  const cells = (values: readonly number[], format: (value: number) => string): string[] =>
    values.slice(0, MAX_COLUMNS).map((value) => format(value));
  return paragraphs([
    describeFactors(result),
    section(
      leading("Loadings", k),
      ["", ...factors, "communality", "uniqueness"],
      loadingRows(variables, loadings, 1, (j) => [fixed(communalities[j]), fixed(uniquenesses[j])]),
      variables.length,
    ),
    section(
      "Variance",
      ["", ...factors],
      [
        ["explained", ...cells(result.variance, fixed)],
        ["share", ...cells(result.proportion, percent)],
      ],
    ),
    isOblique(result) &&
      section(
        "Factor correlations",
        ["", ...factors],
        factors.map((factor, a) => [factor, ...cells(result.factorCorrelations[a], fixed)]),
      ),
    describeTests(result).join("\n"),
  ]);
}
