// A note's indexed text has the same lines as its file, without their markup. An agent that quotes or edits it needs the file's own.
import type { IndexedDocument } from "../corpus/hits/places.js";
import { LatentError } from "../errors.js";
import { readText } from "../sources/decode.js";
import { readDocument } from "../sources/document.js";
import { keepsLines } from "../sources/formats.js";

export interface OwnLines {
  readonly text: string;
  /** Where these lines start and end in the indexed text, and where to read on if they were cut short. */
  readonly start: number;
  readonly end: number;
  readonly next: number | undefined;
}

/** The lines of a note's file, if that still gives the text that was indexed. */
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
 * The whole lines of the file that a `part` of a document lies in, up to `most` characters. Undefined if the document is no
 * note, if its file has changed, or if the first of those lines is too long.
 */
export async function ownLines(
  whole: IndexedDocument,
  part: IndexedDocument,
  most: number,
): Promise<OwnLines | undefined> {
  const own = await linesOf(part.path, whole.text);
  if (!own) return undefined;
  const { line = 1, start: from = 0, end: to = 0 } = part;
  const indexed = whole.text.split("\n");
  const start = from === 0 ? 0 : whole.text.lastIndexOf("\n", from - 1) + 1;
  // The last lines of a file may be nothing but markup.
  const isToEnd = to === whole.text.length;
  let last = line - 1;
  let end = start;
  let length = 0;
  const isWanted = (): boolean => last < own.length && (isToEnd || end < to);
  for (; isWanted() && (length += own[last].length + 1) <= most; last++)
    end += (indexed[last]?.length ?? 0) + 1;
  if (last < line) return undefined;
  end = Math.min(end, whole.text.length);
  return {
    text: own.slice(line - 1, last).join("\n") + (last < own.length ? "\n" : ""),
    start,
    end,
    next: isWanted() && end < to ? end : undefined,
  };
}
