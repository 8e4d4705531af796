import { invalidInput, invalidOption, LatentError } from "../../errors.js";
import { type DenseMatrix, zeros } from "../../linalg/matrix/dense.js";
import { mention } from "../../mentions.js";
import type { Grid, GridRow } from "../../sources/grid.js";
import { isFilled } from "../../sources/grid/cells.js";
import { countSubheadings, classifyFirstRow, headingOf } from "../../sources/grid/layout.js";
import { peek } from "../../sources/peek.js";
import type { DecimalMark } from "../../text/numbers.js";
import { Column } from "./column.js";
import {
  type Dataset,
  formatList,
  MAX_NAMED,
  numberedColumns,
  type ReadOptions,
  type SavedTableLayout,
} from "./dataset.js";
import { fillColumns, type Gathered } from "./gather.js";
import { findIdentifiers, hasIdName, type Identifiers } from "./identifiers.js";
import { checkForUndeclaredCodes, declaredCodes } from "./missing-codes.js";
import { platformColumns } from "./platforms.js";
import { describeScale, readScales } from "./scales.js";
import { findColumns, selectColumns } from "./selection.js";
import { findSummaries } from "./summaries.js";
import { chooseVariables, exclusionReasons, refuseDoubtfulColumns } from "./variables.js";

/**
 * Converts a grid of cells to a numeric dataset. With `saved`, it uses a saved model's columns, missing-value
 * codes and rating scales. Data that is left out automatically is reported in `setAside` or `warnings`.
 */
export async function numericTable(
  grid: Grid,
  options: ReadOptions,
  saved?: SavedTableLayout,
): Promise<Dataset> {
  const { head, all, close } = await peek(grid.rows, 100);
  try {
    const below = head.flat();
    const hasHeaderRow = options.header ?? hasHeader(grid, below, options);
    const names = hasHeaderRow ? grid.columns : numberedColumns(grid.columns.length);
    const codes = options.na ? declaredCodes(options.na, names, grid.name) : declaredCodes(saved?.na, names);
    const subheadings = hasHeaderRow ? below.slice(0, countSubheadings(grid.header, below)) : [];
    const columnNamedBy = (option: "label" | "classify"): number =>
      typeof options[option] === "string" ? findColumns([options[option]], names, grid.name, option)[0] : -1;
    const label = columnNamedBy("label");
    const classify = columnNamedBy("classify");
    const excluded = selectColumns([options.exclude ?? []].flat(), names, grid.name, "exclude");
    const skipped = new Set([label, classify, ...excluded.flatMap((selection) => selection.all)]);
    const asked = saved
      ? findColumns(saved.columns, names, grid.name, "columns").map((j) => ({ all: [j], named: [j] }))
      : options.columns && selectColumns([options.columns].flat(), names, grid.name, "columns");
    const columns = names.map(
      (name, j) => new Column(name, j < 3 || j === label || j === classify || hasIdName(name), codes[j]),
    );
    const keepAll = options.matrix === true || options.allRows === true;
    const gathered = await fillColumns(
      columns,
      hasHeaderRow ? [] : [grid.header],
      all,
      subheadings,
      grid.name,
      keepAll,
    );
    if (gathered.lines.length === 0) throw invalidInput(`${grid.name} has a header but no rows of data.`);

    const wanted = new Set(asked?.flatMap((selection) => selection.all) ?? names.keys());
    const candidates = columns.filter((_, j) => wanted.has(j) && !skipped.has(j));
    const scales = readScales(candidates, options.levels, saved?.scales);
    const numeric = (): Column[] => columns.filter((column) => !column.isText && column.numberCount > 0);
    const marks = new Set(candidates.flatMap((column) => (column.isText ? [] : [...column.marks])));
    const decimal: DecimalMark | undefined = options.decimal && (options.decimal === "comma" ? "," : ".");
    for (const column of columns) column.resolveDecimalMarks(decimal, marks, grid.delimiter);

    const unnamedFirst = hasHeaderRow && !isFilled(grid.header.cells[0]) ? columns[0] : undefined;
    const identify = (): Identifiers =>
      findIdentifiers(
        options.matrix ? numeric().filter((column) => column === unnamedFirst) : numeric(),
        unnamedFirst,
      );
    let identifiers = identify();
    const measured = numeric()
      .filter((column) => !identifiers.reasons.has(column))
      .map(({ values }) => values);
    const summaries = summaryRows(
      measured,
      gathered,
      { ...options, allRows: keepAll },
      grid.name,
      columns[0],
    );
    const leftOut = summaryNotes(gathered, summaries, columns[0], options.dropLines);
    if (summaries.size > 0) {
      for (const column of columns) column.remove(summaries);
      identifiers = identify();
    }

    const aliases = names.map((name, j) => [
      name,
      ...[...grid.furtherHeaders, ...subheadings].map(({ cells }) => String(cells[j])),
    ]);
    const reasons = exclusionReasons(
      columns,
      identifiers.reasons,
      platformColumns(options.matrix ? [] : aliases),
    );
    const { chosen, setAside, notes } = chooseVariables(columns, reasons, asked, skipped, grid.name);
    refuseDoubtfulColumns(setAside, identifiers.doubtful, grid.name);
    const values = matrixOf(chosen);
    const variables = chosen.map(({ name }) => name);
    if (!options.matrix && !options.allValues) checkForUndeclaredCodes(values, variables, grid.name);
    const rowNameColumn = columns.find(
      ({ texts, name }, j) =>
        texts &&
        (reasons[j] === "id" || reasons[j] === "text" || (reasons[j] === "platform" && hasIdName(name))) &&
        new Set(texts).size > 0.9 * texts.length,
    );
    return {
      values,
      variables,
      rowNames: rowNameColumn?.texts,
      rowHeading: rowNameColumn && (rowNameColumn.name === "column 1" ? undefined : rowNameColumn.name),
      rowNumbers: gathered.rowNumbers.filter((_, i) => !summaries.has(i)),
      labels: groupsOf(columns[label]),
      classes: groupsOf(columns[classify])?.map((text) =>
        /^(NA|n\/a|#?N\/A|NaN|#NULL!)$/.test(text) || codes[classify]?.(text) ? "" : text,
      ),
      coding: options.na || scales.length > 0 ? { na: options.na, scales } : undefined,
      setAside,
      warnings: [
        ...layoutNotes(grid, hasHeaderRow, subheadings, options),
        ...leftOut,
        ...scales.map(describeScale),
        ...notes,
      ],
    };
  } finally {
    await close();
  }
}

function hasHeader({ name, header }: Grid, below: readonly GridRow[], { na }: ReadOptions): boolean {
  const codes = declaredCodes(na, numberedColumns(header.cells.length));
  const cells = header.cells.map((cell, j) => (codes[j]?.(cell) ? "NA" : cell));
  const first = classifyFirstRow({ ...header, cells }, below);
  if (first !== "unclear") return first === "names";
  throw new LatentError(
    "AMBIGUOUS_INPUT",
    `${name}, line ${header.line}: ${formatList(header.cells.slice(0, 6).map(String))} may name the columns or be data. Add ${mention("header: true")} or ${mention("header: false")}.`,
  );
}

/**
 * Returns each row's group name from a label or class column. Names that differ only in case or spacing are
 * merged under the first spelling.
 */
function groupsOf(column: Column | undefined): string[] | undefined {
  const spellings = new Map<string, string>();
  return column?.texts?.map((text) => {
    // Names of up to three characters are compared exactly, because genotypes such as AA, Aa and aa differ.
    const key = text.length > 3 ? text.replace(/\s+/g, " ").toLowerCase() : text;
    const firstSpelling = spellings.get(key);
    if (firstSpelling !== undefined) return firstSpelling;
    spellings.set(key, text);
    return text;
  });
}

function matrixOf(columns: readonly Column[]): DenseMatrix {
  const matrix = zeros(columns[0].values.length, columns.length);
  columns.forEach(({ values }, j) => {
    for (let i = 0; i < matrix.rows; i++) matrix.values[i * columns.length + j] = values[i];
  });
  return matrix;
}

function layoutNotes(
  { header, sheet, furtherHeaders }: Grid,
  hasHeaderRow: boolean,
  subheadings: readonly GridRow[],
  options: ReadOptions,
): string[] {
  const notes: string[] = [];
  if (sheet?.others.length && options.sheet === undefined) {
    notes.push(
      `Read the sheet ${sheet.name}. ${mention("sheet")} chooses another: ${formatList(sheet.others)}.`,
    );
  }
  if (!hasHeaderRow && options.header === undefined) {
    notes.push(
      `Line ${header.line} was read as data. If it names the columns, add ${mention("header: true")}.`,
    );
  }
  const lines = [...furtherHeaders, ...subheadings].map(({ line }) => String(line));
  if (lines.length > 0)
    notes.push(`Left out the units or descriptions below the header, on line ${formatList(lines)}.`);
  return notes;
}

/**
 * Returns the indices of the rows to leave out: those on `dropLines` and, unless `allRows` is set, totals and
 * other summaries. Throws `AMBIGUOUS_INPUT` if a row could be either data or a summary.
 */
function summaryRows(
  measured: readonly number[][],
  { lines, labels }: Gathered,
  { allRows, dropLines = [] }: ReadOptions,
  source: string,
  first: Column,
): Set<number> {
  const dropped = new Set(
    [dropLines].flat().map((line) => {
      const row = lines.indexOf(line);
      if (row < 0)
        throw invalidOption(
          `${mention("dropLines")} names line ${line}, where ${source} has no row of data.`,
        );
      return row;
    }),
  );
  if (allRows) return dropped;
  const { certain, doubtful } = findSummaries(measured, labels, dropped);
  if (doubtful.size === 0) return certain;
  const rows = [...doubtful].sort((a, b) => a - b);
  const places = rows.map((row) =>
    describeLine(lines[row], labels.get(row) || (first.isText ? first.texts?.[row] : "")),
  );
  const linesOf = (some: Iterable<number>): string =>
    mention(
      `dropLines: [${Array.from(some, (row) => lines[row])
        .sort((a, b) => a - b)
        .join(", ")}]`,
    );
  const keep = mention("allRows: true") + (certain.size > 0 ? ` with ${linesOf(certain)}` : "");
  throw new LatentError(
    "AMBIGUOUS_INPUT",
    `${source}, line ${formatList(places)}: this may be data, or a total or another summary of the data. Add ${keep} if it is data, or ${linesOf([...dropped, ...rows])} if it is not.`,
  );
}

function describeLine(line: number, label: string | undefined): string {
  return label ? `${line} (${label})` : String(line);
}

function summaryNotes(
  { notes, lines, labels }: Gathered,
  summaries: ReadonlySet<number>,
  first: Column,
  dropLines: readonly number[] = [],
): string[] {
  const all = [
    ...notes.map((row) => [row.line, headingOf(row)] as const),
    ...[...summaries].map(
      (i) => [lines[i], labels.get(i) || (first.isText ? first.texts?.[i] : "")] as const,
    ),
  ]
    .filter(([line]) => ![dropLines].flat().includes(line))
    .sort((a, b) => a[0] - b[0])
    .map(([line, label]) => describeLine(line, label));
  if (all.length === 0) return [];
  return [
    `Left out the totals, other summaries or notes on line ${formatList(all, MAX_NAMED)}. ${mention("allRows: true")} keeps them.`,
  ];
}
