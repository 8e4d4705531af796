import { isUnspaced } from "../text/characters.js";
import { fold, NOT_ASCII, spelling } from "../text/folding.js";
import { SOFT_HYPHEN } from "../text/parts.js";
import type { Span } from "../text/passages.js";
import { Splitter, stretchesAround } from "../text/splitter.js";

interface Piece {
  readonly form: string;
  readonly start: number;
  readonly end: number;
}

/**
 * A text's words as phrases are compared: folded, and parted at apostrophes. Characters of scripts that are written
 * without spaces stand alone, since a phrase may be split otherwise than the text around it.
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

/** Equal for two texts that differ only in case, accents and punctuation. */
export function phraseForm(text: string): string {
  return Array.from(piecesOf(text), ({ form }) => form).join(" ");
}

export type PhraseFinder = (text: string) => Span[];

/** Finds places where a text holds a phrase, in order. If there is any, it finds at least one. */
export function phraseFinder(phrase: string): PhraseFinder {
  const find = finderOf(phrase);
  return (text) => {
    // The 5 of 0.5 starts no phrase.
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
      if (recent.push(piece) > forms.length) recent.shift();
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
  // In ASCII text the phrase can only be where this pattern is, so the rest need not be split.
  const likely = new RegExp(`(?=(${words.join("[^a-z0-9]+")}))`, "gi");
  return (text) => {
    const found = [...stretchesAround(text, likely)].flatMap(([from, to]) =>
      scan(text.slice(from, to), from),
    );
    return found.length === 0 && NOT_ASCII.test(text) ? scan(text, 0) : found;
  };
}
