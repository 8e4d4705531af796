import { type DecodeOptions, readText } from "./decode.js";

/**
 * The distinct words of a list, parted by lines, spaces, commas or semicolons. `#` starts a comment,
 * and so does `|`, as in Snowball's lists. Quotes and brackets around a word are not part of it.
 */
export async function readWordList(path: string, options: DecodeOptions = {}): Promise<string[]> {
  const text = (await readText(path, options)).replace(/(^|\s)[#|].*/g, "\n");
  const words = text.split(/[\s,;"[\]]+/).map((word) => word.replace(/^'(.+)'$/, "$1"));
  return [...new Set(words.filter(Boolean))];
}
