import Papa from "papaparse";

export type CsvCell = string | number | null;

/** Text that a spreadsheet would run. A plain number such as the id "-3" is no formula. */
const FORMULA = /^(?![+-]\d+(\.\d+)?$)(\s*[=+\-@]|[\t\r])/;
const CHUNK_LENGTH = 1 << 16;

/** CSV text, in chunks. Text that would be a formula gets a leading apostrophe; numbers are written in full. */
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

/** A number needs no quoting, and is several times quicker to write without Papa Parse. */
function line(cells: readonly CsvCell[]): string {
  const quoted = cells.map((cell) =>
    typeof cell === "string" ? Papa.unparse([[cell]], { escapeFormulae: FORMULA }) : cell,
  );
  return `${quoted.join(",")}\n`;
}
