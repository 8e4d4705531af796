import { invalidInput, type LatentError } from "../errors.js";
import { limits, megabytes, overLimit } from "./limits.js";

export interface Lines {
  /** The text of each line, without its line feed. */
  lines: string[];
  /** The line number of `lines[0]`, counted from 1. */
  first: number;
}

export function countLineFeeds(text: string, start: number = 0, end: number = text.length): number {
  const part = text.slice(start, end);
  let count = 0;
  for (let at = part.indexOf("\n"); at >= 0; at = part.indexOf("\n", at + 1)) count++;
  return count;
}

/** Throws `LIMIT_EXCEEDED` if the record that starts at `line` has grown past `limits.recordLength`. */
export function checkRecordLength(length: number, name: string, line: number): void {
  if (length <= limits.recordLength) return;
  throw overLimit(
    `${name}, line ${line}: the record is longer than`,
    megabytes(limits.recordLength),
    "Split it, or look for a missing line break or closing quote.",
  );
}

/** Splits a stream of text into batches of lines. Each character is scanned once, however long its line is. */
export async function* lineBatches(chunks: AsyncIterable<string>, name: string): AsyncGenerator<Lines> {
  let partialLine = "";
  let first = 1;
  for await (const chunk of chunks) {
    const lines = chunk.split("\n");
    lines[0] = partialLine + lines[0];
    checkRecordLength(lines[0].length, name, first);
    partialLine = lines.pop() ?? "";
    if (lines.length > 0) yield { lines, first };
    first += lines.length;
  }
  if (partialLine !== "") yield { lines: [partialLine], first };
}

export function invalidLine(name: string, line: number, problem: string): LatentError {
  return invalidInput(`${name}, line ${line}: ${problem}`);
}

/**
 * Returns the lines of a text with their numbers, apart from `# comments` and lines that have only white
 * space, commas or semicolons.
 */
export function filledLines(text: string): { typed: string; line: number }[] {
  return text
    .split("\n")
    .map((typed, at) => ({ typed, line: at + 1 }))
    .filter(({ typed }) => !/^[\s,;]*$|^# /.test(typed));
}
