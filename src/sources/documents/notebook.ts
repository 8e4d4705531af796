// A Jupyter notebook as the Markdown that its cells would make.
import { invalidInput } from "../../errors.js";
import { withoutEncodedBlocks } from "../encoded.js";
import { type Fields, isObject, parseJson } from "../json-values.js";
import type { Extracted } from "./content.js";
import { readMarkup } from "./markup/markup.js";

/** So much of what a cell printed is read. The rest of a log or a table would drown the notebook's own words. */
const OUTPUT_LINES = 20;
const OUTPUT_LENGTH = 2000;
/** The escapes that colour a terminal, and what Python prints for an object that has no text. */
// eslint-disable-next-line no-control-regex
const NOT_TEXT = /\x1b\[[\d;]*[a-z]|^\[?<.*>\]?$/gim;

const objectsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isObject) : []);

/** The format stores a text whole, or as a list of its lines. */
function joined(lines: unknown): string {
  return [lines]
    .flat()
    .filter((line) => typeof line === "string")
    .join("")
    .replace(/\r\n?/g, "\n");
}

function asCode(text: string): string {
  return text.trim() === "" ? "" : `~~~~~~~~\n${text.trimEnd()}\n~~~~~~~~`;
}

function printed({ text, data }: Fields): string {
  const whole = joined(text ?? (isObject(data) ? (data["text/markdown"] ?? data["text/plain"]) : ""));
  const lines = whole.slice(0, OUTPUT_LENGTH).replace(NOT_TEXT, "").split("\n", OUTPUT_LINES);
  return asCode(lines.join("\n"));
}

/** Version 3 of the format has `input`, and cells for headings. */
function markdownOf(cell: Fields): string[] {
  const source = joined(cell.source ?? cell.input);
  if (cell.cell_type === "code") return [asCode(source), ...objectsIn(cell.outputs).map(printed)];
  return [cell.cell_type === "heading" ? `${cell.level === 1 ? "#" : "##"} ${source}` : source];
}

export async function readNotebook(json: string, name: string): Promise<Extracted> {
  if (json.trim() === "") return { text: "" };
  const notebook = parseJson(json, name, 1);
  if (!isObject(notebook) || !Array.isArray(notebook.cells ?? notebook.worksheets))
    throw invalidInput(`${name} is no Jupyter notebook: it has no cells. Save it again from Jupyter.`);
  const cells = [notebook, ...objectsIn(notebook.worksheets)].flatMap((sheet) => objectsIn(sheet.cells));
  const markdown = cells.flatMap(markdownOf).filter(Boolean).join("\n\n");
  return readMarkup(withoutEncodedBlocks(markdown), "markdown", name);
}
