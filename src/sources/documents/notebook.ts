// Reads a Jupyter notebook by converting its cells to Markdown.
import { invalidInput } from "../../errors.js";
import { withoutEncodedBlocks } from "../encoded.js";
import { type Fields, isObject, parseJson } from "../json-values.js";
import type { Extracted } from "./content.js";
import { readMarkup } from "./markup/markup.js";

/**
 * The maximum number of lines that are read from one output of a cell. The rest of a long log or table would
 * swamp the notebook's own words.
 */
const MAX_OUTPUT_LINES = 20;
/** The maximum number of characters that are read from one output of a cell. */
const MAX_OUTPUT_LENGTH = 2000;
/**
 * Matches an ANSI terminal escape, such as ESC `[31m`, or a line that is only Python's default representation
 * of an object, such as `<Figure size 640x480>`.
 */
// eslint-disable-next-line no-control-regex
const NOT_TEXT = /\x1b\[[\d;]*[a-z]|^\[?<.*>\]?$/gim;

const objectsIn = (list: unknown): Fields[] => (Array.isArray(list) ? list.filter(isObject) : []);

/**
 * Returns the text of a multi-line string, which the notebook format stores as one string or as a list of
 * lines.
 */
function multilineText(lines: unknown): string {
  return [lines]
    .flat()
    .filter((line) => typeof line === "string")
    .join("")
    .replace(/\r\n?/g, "\n");
}

function asCode(text: string): string {
  return text.trim() === "" ? "" : `~~~~~~~~\n${text.trimEnd()}\n~~~~~~~~`;
}

/** Returns the start of a cell's output as a Markdown code block. Only its text or Markdown form is read. */
function outputText({ text, data }: Fields): string {
  const whole = multilineText(text ?? (isObject(data) ? (data["text/markdown"] ?? data["text/plain"]) : ""));
  const lines = whole.slice(0, MAX_OUTPUT_LENGTH).replace(NOT_TEXT, "").split("\n", MAX_OUTPUT_LINES);
  return asCode(lines.join("\n"));
}

/**
 * Converts a cell and its outputs to Markdown blocks. Version 3 of the notebook format keeps code in `input`,
 * and has heading cells.
 */
function markdownOf(cell: Fields): string[] {
  const source = multilineText(cell.source ?? cell.input);
  if (cell.cell_type === "code") return [asCode(source), ...objectsIn(cell.outputs).map(outputText)];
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
