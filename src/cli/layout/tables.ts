import Table from "cli-table3";
import { byStrongestLoading, fixed, percent, significant } from "../../tables/reports/format.js";
import { inline, paint } from "../output.js";

type Rows = readonly (readonly number[])[];

/** The maximum number of table rows to print. The --json output and the output files have them all. */
export const MAX_ROWS = 40;
export const MAX_COLUMNS = 10;
const SMALL_LOADING = 0.3;
const MAX_NAME_WIDTH = 40;

const BORDERS =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid middle";

/**
 * Formats text from the user's data as a table cell. A long name is wrapped rather than truncated, because
 * its end may be all that distinguishes it.
 */
export function nameCell(text: string, width: number = MAX_NAME_WIDTH): string {
  const lines = inline(text).match(
    new RegExp(String.raw`\S.{0,${width - 1}}(?= |$)|\S.{${width - 1}}`, "gu"),
  );
  return (lines ?? []).join("\n  ");
}

/**
 * Formats a table under a title, with the first column aligned left and the others right. If `total` exceeds
 * the rows given, a last line counts the rest.
 */
export function section(
  title: string,
  head: readonly string[],
  rows: readonly (readonly string[])[],
  total: number = rows.length,
): string {
  const table = new Table({
    chars: Object.fromEntries(BORDERS.split(" ").map((part) => [part, ""])),
    style: { head: [], border: [], "padding-left": 2, "padding-right": 0 },
    colAligns: head.map((_, j) => (j === 0 ? "left" : "right")),
  });
  table.push([...head], ...rows.map((cells) => [...cells]));
  const more = total > rows.length ? `\n  … and ${total - rows.length} more` : "";
  return `${paint("bold", title)}\n${table.toString().replace(/ +$/gm, "")}${more}`;
}

export function headings(prefix: string, count: number): string[] {
  return Array.from({ length: Math.min(count, MAX_COLUMNS) }, (_, c) => `${prefix}${c + 1}`);
}

/** Returns a table's title, with a note if only the first `MAX_COLUMNS` of its `count` columns are shown. */
export function titleWithColumnNote(title: string, count: number): string {
  return count > MAX_COLUMNS ? `${title} (the first ${MAX_COLUMNS} of ${count})` : title;
}

/**
 * Returns the rows of a table of loadings. Variables are grouped by their strongest loading, and loadings
 * smaller than 0.3 × `unit` are dimmed.
 */
export function loadingRows(
  variables: readonly string[],
  loadings: Rows,
  unit: number = 1,
  extra: (variable: number) => string[] = () => [],
): string[][] {
  const shown = loadings.map((entries) => entries.slice(0, MAX_COLUMNS));
  return byStrongestLoading(shown, MAX_ROWS).map((j) => [
    nameCell(variables[j]),
    ...shown[j].map((value) =>
      Math.abs(value) < SMALL_LOADING * unit ? paint("dim", fixed(value, unit)) : fixed(value, unit),
    ),
    ...extra(j),
  ]);
}

/**
 * Formats the structure matrix and the correlations among the factors or components. Returns no sections
 * unless the rotation was oblique.
 */
export function obliqueSections(
  { variables, structure }: { variables: readonly string[]; structure: Rows | null },
  correlations: Rows,
  noun: "Factor" | "Component",
  prefix: string,
  unit: number = 1,
): string[] {
  if (!structure) return [];
  const names = headings(prefix, correlations.length);
  const cells = names.map((axis, a) => [
    axis,
    ...correlations[a].slice(0, MAX_COLUMNS).map((value) => fixed(value)),
  ]);
  return [
    section(
      titleWithColumnNote("Structure", correlations.length),
      ["", ...names],
      loadingRows(variables, structure, unit),
      variables.length,
    ),
    section(`${noun} correlations`, ["", ...names], cells),
  ];
}

export function varianceSection(
  title: string,
  prefix: string,
  variance: readonly number[],
  shares: readonly number[],
): string {
  return section(
    title,
    ["", ...headings(prefix, variance.length)],
    [
      ["explained", ...variance.slice(0, MAX_COLUMNS).map((value) => significant(value))],
      ["share", ...shares.slice(0, MAX_COLUMNS).map(percent)],
    ],
  );
}

export function scoreSection(
  prefix: string,
  rows: readonly string[],
  scores: Rows,
  predicted?: readonly string[],
): string {
  const k = scores[0].length;
  const cells = rows
    .slice(0, MAX_ROWS)
    .map((row, i) => [
      nameCell(row),
      ...scores[i].slice(0, MAX_COLUMNS).map((score) => fixed(score)),
      ...(predicted ? [nameCell(predicted[i])] : []),
    ]);
  return section(
    titleWithColumnNote("Scores", k),
    ["", ...headings(prefix, k), ...(predicted ? ["predicted"] : [])],
    cells,
    rows.length,
  );
}

export function paragraphs(parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
