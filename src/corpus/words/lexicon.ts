// Finds terms by their letters.
import { type Kind, kindOf, withoutMarks } from "../../text/marks.js";

/** Only it and the tab, which is lower, part the lexicon's entries. */
const LINE_FEED = 10;

export interface Listed {
  readonly term: string;
  readonly kind: Kind;
  /** The term without its marks, or one of its forms. */
  readonly letters: string;
}

/** The terms and forms that hold a piece of text and pass a test. Roughly, the commonest come first. */
export function listedWith(
  lexicon: readonly string[],
  piece: string,
  passes: (letters: string) => boolean,
  most: number = Infinity,
): Listed[] {
  const found: Listed[] = [];
  for (const lines of lexicon) {
    for (let at = lines.indexOf(piece), end; at >= 0; at = lines.indexOf(piece, end)) {
      let start = at;
      while (lines.charCodeAt(start - 1) > LINE_FEED) start--;
      for (end = at + 1; lines.charCodeAt(end) > LINE_FEED;) end++;
      const entry = lines.slice(start, end);
      const isTerm = lines.charCodeAt(start - 1) === LINE_FEED;
      const letters = isTerm ? withoutMarks(entry) : entry;
      if (!passes(letters)) continue;
      const line = lines.lastIndexOf("\n", start) + 1;
      const term = isTerm ? entry : lines.slice(line, lines.indexOf("\t", line));
      if (found.push({ term, kind: kindOf(term), letters }) === most) return found;
    }
  }
  return found;
}
