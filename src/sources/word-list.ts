import { type DecodeOptions, readText } from "./decode.js";

/**
 * Reads the distinct words of a list, separated by line breaks, spaces, commas or semicolons. `#` starts a
 * comment, and so does `|`, as in Snowball's stop lists. Quotes and square brackets around a word are
 * removed.
 */
export async function readWordList(path: string, options: DecodeOptions = {}): Promise<string[]> {
  const text = (await readText(path, options)).replace(/(^|\s)[#|].*/g, "\n");
  const words = text.split(/[\s,;"[\]]+/).map((word) => word.replace(/^'(.+)'$/, "$1"));
  return [...new Set(words.filter(Boolean))];
}
