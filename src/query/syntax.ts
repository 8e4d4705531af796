import { UNSPACED_LETTER } from "../text/characters.js";
import { fold, spelling } from "../text/folding.js";
import { Splitter } from "../text/splitter.js";

export interface ParsedQuery {
  /** What is ranked by: the query without its exclusions. */
  readonly text: string;
  /** Phrases that must occur. */
  readonly phrases: readonly string[];
  /** Words and phrases that must not. */
  readonly exclusions: readonly string[];
}

/** A quoted phrase, perhaps behind a minus; or a minus at the start of a word. */
const OPERATOR = /(?<![^\s(,;])(-?)["“„«]([^"“”„«»]*)["”“»](?![\p{L}\p{N}])|(?<!\S)-(\p{L}\S*)/gu;

/** Finds "phrases" and -exclusions. Anything else, a stray quote included, is plain text. */
export function parseQuery(query: string): ParsedQuery {
  const phrases: string[] = [];
  const exclusions: string[] = [];
  const text = query.replace(
    OPERATOR,
    (_, minus: string, phrase: string | undefined, word: string | undefined) => {
      const words = phrase ?? (word as string);
      const required = phrase !== undefined && minus === "";
      if (new Splitter(words).next()) (required ? phrases : exclusions).push(words);
      return required ? ` ${words} ` : " ";
    },
  );
  return { text, phrases, exclusions };
}

/**
 * A text's words as phrases are compared: folded, with one space between them. Characters of scripts that are
 * written without spaces stand alone, since a phrase may be split otherwise than the text around it.
 */
export function phraseForm(text: string): string {
  let form = " ";
  for (const splitter = new Splitter(text); splitter.next();) {
    const word = fold(spelling(text.slice(splitter.start, splitter.end)));
    form += `${(UNSPACED_LETTER.test(word) ? [...word].join(" ") : word).replaceAll("'", " ")} `;
  }
  return form;
}
