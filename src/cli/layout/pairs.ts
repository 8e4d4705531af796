import type { ComparedPair, Comparison } from "../../compare/compare.js";
import { withDecimals } from "../../tables/reports/format.js";
import { clipped, inline, lineWidth, paint } from "../output.js";

const MEASURES = ["cosine", "similarity"] as const;
const NAME_WIDTH = 24;

const formatScore = (value: number | null): string => (value === null ? "-" : withDecimals(value, 3));

function legend({ space }: Comparison): string {
  const where = space === "index" ? "the index's latent space" : "the space of the built-in English";
  return paint(
    "dim",
    `The cosine is plain LSA in ${where}. The similarity is the best estimate, from 0 to 1.`,
  );
}

/**
 * Formats the cosine and similarity of each pair of texts. `withMeans` adds their averages, which for
 * consecutive sentences are the usual measure of a text's coherence.
 */
export function layOutPairs(comparison: Comparison, withMeans: boolean): string {
  const { pairs } = comparison;
  const line = (cosine: string, similarity: string, text: string): string =>
    `${cosine.padStart(6)}  ${similarity.padStart(10)}  ${text}`.trimEnd();
  const textWidth = Math.floor((lineWidth() - 25) / 2);
  const rows = pairs.map(({ a, b, cosine, similarity }) =>
    line(
      formatScore(cosine),
      formatScore(similarity),
      `${clipped(inline(a), textWidth)}  |  ${clipped(inline(b), textWidth)}`,
    ),
  );
  const [cosine, similarity] = MEASURES.map((measure) => {
    const values = pairs.flatMap((pair) => pair[measure] ?? []);
    return formatScore(
      values.length > 0 ? values.reduce((sum, value) => sum + value, 0) / values.length : null,
    );
  });
  const means = withMeans ? [paint("bold", line(cosine, similarity, "on average"))] : [];
  return [paint("bold", line("Cosine", "Similarity", "")), ...rows, ...means, legend(comparison)].join("\n");
}

/**
 * Formats an all-pairs comparison as a matrix of cosines and one of similarities. `comparison.pairs` must be
 * the upper triangle, row by row, without the diagonal.
 */
export function layOutMatrix(comparison: Comparison, names: readonly string[]): string {
  const { length } = names;
  const pairAt = (i: number, j: number): ComparedPair =>
    comparison.pairs[i * length - (i * (i + 1)) / 2 + j - i - 1];
  const line = (name: string, cells: readonly string[]): string =>
    (clipped(name, NAME_WIDTH).padEnd(NAME_WIDTH) + cells.map((cell) => cell.padStart(8)).join("")).trimEnd();
  const tables = MEASURES.map((measure) => {
    const rows = names.map((name, i) =>
      line(
        `${i + 1}. ${inline(name)}`,
        names.map((_, j) => (i === j ? "" : formatScore(pairAt(Math.min(i, j), Math.max(i, j))[measure]))),
      ),
    );
    const numbers = names.map((_, j) => String(j + 1));
    return [paint("bold", line(measure === "cosine" ? "Cosine" : "Similarity", numbers)), ...rows].join("\n");
  });
  return [...tables, legend(comparison)].join("\n\n");
}
