import { Splitter } from "../../text/splitter.js";

export interface ParsedQuery {
  /** What is ranked by: the query without its exclusions. */
  readonly text: string;
  /** Phrases that must occur. */
  readonly phrases: readonly string[];
  /** Words and phrases that must not. */
  readonly exclusions: readonly string[];
}

/**
 * Finds "phrases" and -exclusions. Anything else is plain text: a stray quote, `--force`, a minus before one letter,
 * and whatever else `isFlag` knows as a command's flag.
 */
export function parseQuery(query: string, isFlag: (word: string) => boolean): ParsedQuery {
  const phrases: string[] = [];
  const exclusions: string[] = [];
  if (!/[-"“”»]/.test(query)) return { text: query, phrases, exclusions };
  // A quoted phrase, perhaps behind a minus; or a minus at the start of a word.
  const operator =
    /(?<![^\s(,;])(-?)["“„«]([^"“”„«»]*)["”“»](?![\p{L}\p{N}])|(?<!\S)-(?![a-zA-Z](?![\p{L}\p{N}+#'’-]))([\p{L}\p{So}]\S*)/gu;
  const text = query.replace(operator, (all, minus: string, phrase: string | undefined, word: string) => {
    if (phrase === undefined && isFlag(word)) return all;
    const words = phrase ?? word;
    const required = phrase !== undefined && minus === "";
    if (new Splitter(words).next()) (required ? phrases : exclusions).push(words);
    return required ? ` ${words} ` : " ";
  });
  return { text, phrases, exclusions };
}
