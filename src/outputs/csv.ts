import Papa from "papaparse";

export type CsvCell = string | number | null;

/**
 * Matches text that a spreadsheet would run as a formula. A plain number, such as the id "-3", is not
 * matched.
 */
const FORMULA = /^(?![+-]\d+(\.\d+)?$)(\s*[=+\-@]|[\t\r])/;
const CHUNK_LENGTH = 1 << 16;

/**
 * Yields CSV text in chunks. Text that a spreadsheet would run as a formula gets a leading apostrophe.
 * Numbers are written at full precision.
 */
export function* csvChunks(header: readonly string[], rows: Iterable<readonly CsvCell[]>): Generator<string> {
  let text = line(header);
  for (const cells of rows) {
    text += line(cells);
    if (text.length < CHUNK_LENGTH) continue;
    yield text;
    text = "";
  }
  yield text;
}

/** Formats one CSV row. Numbers need no quoting, so they bypass Papa Parse, which is several times slower. */
function line(cells: readonly CsvCell[]): string {
  const quoted = cells.map((cell) =>
    typeof cell === "string" ? Papa.unparse([[cell]], { escapeFormulae: FORMULA }) : cell,
  );
  return `${quoted.join(",")}\n`;
}
