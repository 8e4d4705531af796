import type { FactorResult } from "../../tables.js";
import { fixed } from "../../tables/reports/format.js";
import { describeFactors, describeTests } from "../../tables/reports/wording.js";
import { counted } from "../output.js";
import {
  headings,
  titleWithColumnNote,
  loadingRows,
  obliqueSections,
  paragraphs,
  scoreSection,
  section,
  varianceSection,
} from "./tables.js";

/** Formats a factor analysis for the terminal. `applied` is true if a saved model was applied to new rows. */
export function layOutFactors(result: FactorResult, applied: boolean): string {
  const { k, variables, loadings, communalities, uniquenesses, rows } = result;
  if (applied) {
    return paragraphs([
      `Scored ${counted(rows.length, "row")} on ${counted(k, "saved factor")}.`,
      scoreSection("F", rows, result.scores),
    ]);
  }
  const factors = headings("F", k);
  return paragraphs([
    describeFactors(result),
    section(
      titleWithColumnNote("Loadings", k),
      ["", ...factors, "communality", "uniqueness"],
      loadingRows(variables, loadings, 1, (j) => [fixed(communalities[j]), fixed(uniquenesses[j])]),
      variables.length,
    ),
    varianceSection("Variance", "F", result.variance, result.proportion),
    ...obliqueSections(result, result.factorCorrelations, "Factor", "F"),
    describeTests(result).join("\n"),
  ]);
}
