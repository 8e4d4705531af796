// Reads a passage's original lines from its source file. The indexed text of a plain-text or markup file has
// the same lines as the file, but without the markup, and an agent that quotes or edits the file needs the
// original.
import type { IndexedDocument } from "../corpus/hits/places.js";
import { LatentError } from "../errors.js";
import { readText } from "../sources/decode.js";
import { readDocument } from "../sources/document.js";
import { keepsLines } from "../sources/formats.js";

/** A range of whole lines from a source file, with their markup. */
export interface SourceLines {
  readonly text: string;
  /** The offset in the indexed text at which these lines start. */
  readonly start: number;
  /** The offset in the indexed text at which these lines end. */
  readonly end: number;
  /** The offset in the indexed text at which to continue reading, if the lines were truncated. */
  readonly next: number | undefined;
}

/**
 * Returns the lines of a plain-text or markup file, or undefined if the file is of another format, is
 * unreadable, or no longer produces the `indexed` text.
 */
async function linesOf(path: string | undefined, indexed: string): Promise<string[] | undefined> {
  if (path === undefined || !keepsLines(path)) return undefined;
  try {
    return (await readDocument(path))?.text === indexed ? (await readText(path)).split("\n") : undefined;
  } catch (error) {
    if (error instanceof LatentError) return undefined;
    throw error;
  }
}

/**
 * Returns the whole lines of the source file that contain `part` of a document, up to `maxLength` characters.
 * Returns undefined if the document is not from a plain-text or markup file, if the file has changed, or if
 * the first line alone is too long.
 */
export async function sourceLines(
  whole: IndexedDocument,
  part: IndexedDocument,
  maxLength: number,
): Promise<SourceLines | undefined> {
  const fileLines = await linesOf(part.path, whole.text);
  if (!fileLines) return undefined;
  const { line = 1, start: from = 0, end: to = 0 } = part;
  const indexed = whole.text.split("\n");
  const start = from === 0 ? 0 : whole.text.lastIndexOf("\n", from - 1) + 1;
  // If `part` reaches the end of the indexed text, include the file's remaining lines, which may be only
  // markup.
  const isToEnd = to === whole.text.length;
  let last = line - 1;
  let end = start;
  let length = 0;
  const isWanted = (): boolean => last < fileLines.length && (isToEnd || end < to);
  for (; isWanted(); last++) {
    length += fileLines[last].length + 1;
    if (length > maxLength) break;
    end += (indexed[last]?.length ?? 0) + 1;
  }
  if (last < line) return undefined;
  end = Math.min(end, whole.text.length);
  return {
    text: fileLines.slice(line - 1, last).join("\n") + (last < fileLines.length ? "\n" : ""),
    start,
    end,
    next: isWanted() && end < to ? end : undefined,
  };
}
