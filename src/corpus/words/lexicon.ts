// Substring search in the lexicon, a text with one line for each term: the term and its forms (its spellings
// without accents), separated by tabs.
import { type Kind, kindOf, withoutMarks } from "../../text/marks.js";

/**
 * The character code of a line feed. The lexicon's only other separator is the tab, whose code is lower, so
 * any higher code is part of an entry.
 */
const LINE_FEED = 10;

/** A term or one of its forms (spellings without accents), as found in the lexicon. */
export interface LexiconEntry {
  readonly term: string;
  readonly kind: Kind;
  /** The text that matched: the term without its field and kind prefixes, or one of its forms. */
  readonly letters: string;
}

/**
 * Returns up to `limit` terms and spellings that contain the substring `piece` and that `passes` accepts.
 * They come roughly in order of frequency, commonest first.
 */
export function entriesContaining(
  lexicon: readonly string[],
  piece: string,
  passes: (letters: string) => boolean,
  limit: number = Infinity,
): LexiconEntry[] {
  const found: LexiconEntry[] = [];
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
      found.push({ term, kind: kindOf(term), letters });
      if (found.length === limit) return found;
    }
  }
  return found;
}
