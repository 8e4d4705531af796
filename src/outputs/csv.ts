import Papa from "papaparse";

export type CsvCell = string | number | null;

/** Text that a spreadsheet would run. A plain number such as the id "-3" is no formula. */
const FORMULA = /^(?![+-]\d+(\.\d+)?$)(\s*[=+\-@]|[\t\r])/;
const CELLS_PER_CHUNK = 20_000;

/** CSV text, in chunks. Text that would be a formula gets a leading apostrophe; numbers are written in full. */
export function* csvChunks(header: readonly string[], rows: Iterable<readonly CsvCell[]>): Generator<string> {
  const text = (lines: (readonly CsvCell[])[]): string =>
    `${Papa.unparse(lines, { escapeFormulae: FORMULA, newline: "\n" })}\n`;
  let lines: (readonly CsvCell[])[] = [header];
  for (const cells of rows) {
    if (lines.length * header.length >= CELLS_PER_CHUNK) {
      yield text(lines);
      lines = [];
    }
    lines.push(cells);
  }
  yield text(lines);
}
