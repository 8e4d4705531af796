import { fold, spelling } from "./folding.js";
import { Splitter } from "./splitter.js";

/** All that decides how words become terms. It is stored with the index. */
export interface Analysis {
  /** A language code, or "none". */
  readonly language: string;
  readonly stopWords: readonly string[];
}

export type Stemmer = (word: string) => string;

export interface Token {
  readonly start: number;
  readonly end: number;
  /** The spelling that people are shown. */
  readonly word: string;
  /** What the word is counted as. */
  readonly term: string;
}

/** A stop word's term is the word itself behind this sign, which no word holds: "will" stays apart from "wills". */
const STOP = "_";
const ENGLISH_CLITIC = /(?:'(?:s|d|m|ll|re|ve))+$/;
const ELISION = /^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|un|all|dall|dell|nell|sull|quest|quell)'/;
const ELIDING_LANGUAGES = ["fr", "it", "ca"];

export function isStopTerm(term: string): boolean {
  return term.startsWith(STOP);
}

/** Turns words into terms: fold the accents, drop a clitic, mark a stop word, else stem. `analyserFor` makes one. */
export class Analyser {
  readonly language: string;
  readonly #stopWords: ReadonlySet<string>;
  readonly #stem: Stemmer;

  constructor({ language, stopWords }: Analysis, stem: Stemmer) {
    this.language = language;
    this.#stopWords = new Set(stopWords);
    this.#stem = stem;
  }

  /** A spelling without the 's or l' that leans on it. */
  bare(word: string): string {
    if (!word.includes("'")) return word;
    return word.replace(ELIDING_LANGUAGES.includes(this.language) ? ELISION : ENGLISH_CLITIC, "");
  }

  /** The term of a spelling. */
  term(word: string): string {
    let folded = fold(this.bare(word));
    if (this.#stopWords.has(folded)) return STOP + folded;
    if (folded.includes("'")) {
      if (folded.endsWith("n't") && this.#stopWords.has("not")) return STOP + folded;
      folded = folded.replaceAll("'", "");
    }
    return this.#stem(folded) || folded;
  }

  /** `known` remembers the analysis of each word from call to call. */
  tokens(text: string, known: Map<string, Pick<Token, "word" | "term">> = new Map()): Token[] {
    const tokens: Token[] = [];
    for (const splitter = new Splitter(text); splitter.next();) {
      const { start, end } = splitter;
      const typed = text.slice(start, end);
      let analysed = known.get(typed);
      if (!analysed) {
        const word = spelling(typed);
        known.set(typed, (analysed = { word: this.bare(word), term: this.term(word) }));
      }
      tokens.push({ start, end, word: analysed.word, term: analysed.term });
    }
    return tokens;
  }
}
