import { invalidInput } from "../../errors.js";
import { mention } from "../../mentions.js";
import type { Grid, GridRow } from "../grid.js";
import { isFilled } from "../grid/cells.js";
import { peek } from "../peek.js";
import { Column } from "./column.js";
import {
  type Dataset,
  findColumns,
  listed,
  numberedColumns,
  type ReadOptions,
  type SetAside,
} from "./dataset.js";
import { gather } from "./gather.js";
import { countSubheadings, endsInTotals, hasIdName, isHeader, isId } from "./layout.js";

/** The numbers of a table. Whatever is left out is named in `setAside` or `warnings`. */
export async function numericTable(grid: Grid, options: ReadOptions): Promise<Dataset> {
  const { head, all, close } = await peek(grid.rows, 100);
  try {
    const below = head.flat();
    const headed = options.header ?? isHeader(grid.header, below);
    const subheadings = headed ? below.slice(0, countSubheadings(grid.header, below)) : [];
    const warnings = readingNotes(grid, headed, subheadings, options);
    const names = headed ? grid.columns : numberedColumns(grid.columns.length);
    const find = (option: "label" | "classify" | "exclude" | "columns"): number[] =>
      findColumns(
        [options[option]].flat().filter((name) => typeof name === "string"),
        names,
        grid.name,
        option,
      );
    const [[label = -1], [classify = -1]] = [find("label"), find("classify")];
    const left = new Set([label, classify, ...find("exclude")]);
    const asked = options.columns && [...new Set(find("columns"))];
    const columns = names.map(
      (name, j) => new Column(name, j < 3 || j === label || j === classify || hasIdName(name)),
    );
    const first = headed ? [] : [grid.header];
    const footer = await gather(columns, first, all, subheadings, grid.name, options.matrix ?? false);
    if (footer.length > 0)
      warnings.push(`Left out the totals or notes on line ${listed(footer.map(String))}.`);

    const reasons = columns.map((column, j) =>
      whyNotAnalysed(column, j === 0, headed && !isFilled(grid.header.cells[j]), options),
    );
    const chosen = (asked ?? [...names.keys()].filter((j) => !reasons[j]))
      .filter((j) => !left.has(j))
      .map((j) => columns[j]);
    checkNumeric(chosen, columns, grid.name);
    if (!asked) warnings.push(...columns.filter((_, j) => !left.has(j)).flatMap(mixedNote));
    const marks = new Set(chosen.flatMap((column) => [...column.marks]));
    const decimal = options.decimal && (options.decimal === "comma" ? "," : ".");
    for (const column of chosen) column.settle(grid.name, decimal, marks, grid.delimiter);

    const totals = !options.matrix && endsInTotals(chosen);
    if (totals) warnings.push("Left out the last row, which holds the totals of the others.");
    const rows = chosen[0].values.length - Number(totals);
    const values = new Float64Array(rows * chosen.length);
    chosen.forEach((column, j) => {
      for (let i = 0; i < rows; i++) values[i * chosen.length + j] = column.values[i];
    });
    const naming = columns.find(
      ({ texts }, j) =>
        texts && (reasons[j] === "id" || reasons[j] === "text") && new Set(texts).size > 0.9 * texts.length,
    );
    return {
      values: { rows, columns: chosen.length, values },
      variables: chosen.map(({ name }) => name),
      rowNames: naming?.texts?.slice(0, rows),
      rowHeading: naming && (naming.name === "column 1" ? undefined : naming.name),
      labels: columns[label]?.texts?.slice(0, rows),
      classes: columns[classify]?.texts
        ?.slice(0, rows)
        .map((text) => (/^(NA|n\/a|#?N\/A|NaN)$/.test(text) ? "" : text)),
      setAside: asked
        ? []
        : reasons.flatMap((reason, j) => (reason && !left.has(j) ? [{ column: names[j], reason }] : [])),
      warnings,
    };
  } finally {
    await close();
  }
}

function whyNotAnalysed(
  column: Column,
  first: boolean,
  unnamed: boolean,
  options: ReadOptions,
): SetAside["reason"] | undefined {
  if (column.isText) return "text";
  if (column.numbers === 0) return "empty";
  return (!options.matrix || unnamed) && isId(column, first, unnamed) ? "id" : undefined;
}

function checkNumeric(chosen: readonly Column[], all: readonly Column[], source: string): void {
  if (all[0].values.length === 0) throw invalidInput(`${source} has a header but no rows of data.`);
  if (chosen.length === 0) {
    const names = listed(all.map(({ name }) => name));
    throw invalidInput(`${source} has no column of numbers to analyse. Its columns are ${names}.`);
  }
  const wordy = chosen.find(({ firstWord }) => firstWord);
  if (!wordy?.firstWord) return;
  if (wordy.numbers === 0 && wordy.words > 1) {
    throw invalidInput(
      `${source}: column ${wordy.name} holds text, such as "${wordy.firstWord.text}". Leave it out of the columns to analyse; ${mention("label")} can group the rows by it.`,
    );
  }
  throw invalidInput(
    `${source}, line ${wordy.firstWord.line}: "${wordy.firstWord.text}" in column ${wordy.name} is not a number. Correct it, write NA for a missing value, or ${mention("exclude")} the column.`,
  );
}

function readingNotes(
  { header, sheet }: Grid,
  headed: boolean,
  subheadings: readonly GridRow[],
  options: ReadOptions,
): string[] {
  const notes: string[] = [];
  if (sheet?.others.length && options.sheet === undefined) {
    notes.push(`Read the sheet ${sheet.name}. ${mention("sheet")} chooses another: ${listed(sheet.others)}.`);
  }
  if (!headed && options.header === undefined) {
    notes.push(
      `Line ${header.line} holds numbers and was read as data. If it names the columns, add ${mention("header: true")}.`,
    );
  }
  if (subheadings.length > 0) {
    const lines = listed(subheadings.map(({ line }) => String(line)));
    notes.push(`Left out the units or descriptions below the header, on line ${lines}.`);
  }
  return notes;
}

/** Says why a column with many numbers in it was taken for text. */
function mixedNote({ name, isText, numbers, words, firstWord }: Column): string[] {
  if (!isText || !firstWord || 3 * numbers < words) return [];
  return [
    `Column ${name} mixes numbers with words, such as "${firstWord.text}" on line ${firstWord.line}. To analyse it, correct them or write NA.`,
  ];
}
