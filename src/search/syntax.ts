import { isUnspaced } from "../text/characters.js";
import { fold, NOT_ASCII, spelling } from "../text/folding.js";
import { Splitter, stretchesAround } from "../text/splitter.js";

export interface ParsedQuery {
  /** What is ranked by: the query without its exclusions. */
  readonly text: string;
  /** Phrases that must occur. */
  readonly phrases: readonly string[];
  /** Words and phrases that must not. */
  readonly exclusions: readonly string[];
}

/** Finds "phrases" and -exclusions. Anything else, a stray quote included, is plain text. */
export function parseQuery(query: string): ParsedQuery {
  const phrases: string[] = [];
  const exclusions: string[] = [];
  if (!/[-"“”»]/.test(query)) return { text: query, phrases, exclusions };
  // A quoted phrase, perhaps behind a minus; or a minus at the start of a word.
  const operator = /(?<![^\s(,;])(-?)["“„«]([^"“”„«»]*)["”“»](?![\p{L}\p{N}])|(?<!\S)-(\p{L}\S*)/gu;
  const text = query.replace(operator, (_, minus: string, phrase: string | undefined, word: string) => {
    const words = phrase ?? word;
    const required = phrase !== undefined && minus === "";
    if (new Splitter(words).next()) (required ? phrases : exclusions).push(words);
    return required ? ` ${words} ` : " ";
  });
  return { text, phrases, exclusions };
}

/**
 * A text's words as phrases are compared: folded, with one space between them. Characters of scripts that are
 * written without spaces stand alone, since a phrase may be split otherwise than the text around it.
 */
function phraseForm(text: string): string {
  let form = " ";
  for (let splitter = new Splitter(text), done = 0; splitter.next(); done = Math.max(done, splitter.end)) {
    if (splitter.end <= done) continue;
    const word = fold(spelling(text.slice(Math.max(done, splitter.start), splitter.end)));
    form += `${(isUnspaced(word) ? [...word].join(" ") : word).replaceAll("'", " ")} `;
  }
  return form;
}

/** A test of whether a text holds a phrase, whatever its case, accents and punctuation. */
export function phraseMatcher(phrase: string): (text: string) => boolean {
  const form = phraseForm(phrase);
  const words = form.split(/[^a-z0-9]+/).filter(Boolean);
  // In ASCII text the phrase can only be where this pattern is, so the rest need not be split.
  const likely =
    words.length > 0 && words.length < 100
      ? new RegExp(`(?=(${words.join("[^a-z0-9]+")}))`, "gi")
      : undefined;
  return (text) => {
    if (!likely) return phraseForm(text).includes(form);
    for (const [from, to] of stretchesAround(text, likely))
      if (phraseForm(text.slice(from, to)).includes(form)) return true;
    return NOT_ASCII.test(text) && phraseForm(text).includes(form);
  };
}
