import { isUnspaced } from "../text/characters.js";
import { fold, NOT_ASCII, spelling } from "../text/folding.js";
import { SOFT_HYPHEN } from "../text/parts.js";
import type { Span } from "../text/passages.js";
import { Splitter, rangesAroundMatches } from "../text/splitter.js";

interface Piece {
  readonly form: string;
  readonly start: number;
  readonly end: number;
}

/**
 * Yields the tokens by which phrases are compared: a text's words without case or accents, split at
 * apostrophes. In a script that is written without spaces, each character is a token, since a phrase may be
 * segmented differently from the text around it.
 */
function* piecesOf(text: string): Generator<Piece> {
  for (let splitter = new Splitter(text), done = 0; splitter.next(); done = Math.max(done, splitter.end)) {
    const start = Math.max(done, splitter.start);
    const end = splitter.end;
    if (end <= start) continue;
    const word = fold(spelling(text.slice(start, end)));
    for (const form of isUnspaced(word) ? word : word.split("'")) yield { form, start, end };
  }
}

/** Normalises a text so that phrases which differ only in case, accents and punctuation become equal. */
export function phraseForm(text: string): string {
  return Array.from(piecesOf(text), ({ form }) => form).join(" ");
}

export type PhraseFinder = (text: string) => Span[];

/**
 * Returns a function that finds the spans of a phrase in a text, in order. The function may miss some
 * occurrences, but finds at least one if there is any.
 */
export function phraseFinder(phrase: string): PhraseFinder {
  const find = finderOf(phrase);
  return (text) => {
    // A phrase cannot start in the middle of a number, as at the 5 of 0.5.
    const found = find(text).filter(([start]) => !/\d[.,]\d/.test(text.substring(start - 2, start + 1)));
    return found.length === 0 && text.includes(SOFT_HYPHEN) ? find(text.replaceAll(SOFT_HYPHEN, " ")) : found;
  };
}

function finderOf(phrase: string): PhraseFinder {
  const forms = Array.from(piecesOf(phrase), ({ form }) => form);
  const scan = (text: string, offset: number): Span[] => {
    const found: Span[] = [];
    const recent: Piece[] = [];
    for (const piece of piecesOf(text)) {
      recent.push(piece);
      if (recent.length > forms.length) recent.shift();
      if (forms.every((form, i) => recent[i]?.form === form))
        found.push([offset + recent[0].start, offset + piece.end]);
    }
    return found;
  };
  const words = forms
    .join(" ")
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
  if (words.length === 0 || words.length >= 100) return (text) => (forms.length > 0 ? scan(text, 0) : []);
  // In ASCII text, the phrase can occur only where this pattern matches, so the rest need not be tokenised.
  const likely = new RegExp(`(?=(${words.join("[^a-z0-9]+")}))`, "gi");
  return (text) => {
    const found = [...rangesAroundMatches(text, likely)].flatMap(([from, to]) =>
      scan(text.slice(from, to), from),
    );
    return found.length === 0 && NOT_ASCII.test(text) ? scan(text, 0) : found;
  };
}
