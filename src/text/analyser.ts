// Text analysis: turns words into terms. A word goes through four stages:
//
//   word       as written in the text                            Cafés
//   spelling   in lower case and Unicode-normalised              cafés
//   form       the spelling without accents ("folded")           cafes
//   term       the index entry, usually the stem of the form     cafe
//
// marks.ts describes the terms that are not plain stems.
import { fold, hasDistinctLetters, spelling, TERMS_DEPEND_ON_ACCENTS } from "./folding.js";
import { CLOSED, fieldOf, NAME, isStopTerm, PART, STOP } from "./marks.js";
import { closedSpelling, innerNames, withoutSeparators } from "./names.js";
import { isParticle, piecesOf, possibleBases, withDigraphs, withoutAffixes } from "./parts.js";
import { Splitter } from "./splitter.js";

/** The settings that determine how words become terms. They are stored with the index. */
export interface Analysis {
  /** A language code such as "en", or "none" to turn off stemming and the built-in stop words. */
  readonly language: string;
  /** The complete stop list: the language's words and the user's, minus the words that the user keeps. */
  readonly stopWords: readonly string[];
  /**
   * The revision of the stemming rules. An index in file format 2 has no revision, and keeps the older rules
   * that produced its terms.
   */
  readonly revision?: 1;
}

/**
 * Returns the stem of a word. `folded` is the word without accents. `spelt` is the word with them, for the
 * languages whose stemmers need accents.
 */
export type Stemmer = (folded: string, spelt: string) => string;

/** One occurrence of a word in a text, with its character offsets and its term. */
export interface Token {
  readonly start: number;
  readonly end: number;
  /** The word as shown to users: in lower case, with its accents, and without a clitic such as 's. */
  readonly word: string;
  readonly term: string;
}

const ENGLISH_CLITIC = /(?:'(?:s|d|m|ll|re|ve))+$/;
const ELISION = /^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|un|all|dall|dell|nell|sull|quest|quell)'/;
const ELIDING_LANGUAGES = ["fr", "it", "ca"];

/**
 * Turns words into terms. The analyser removes any clitic and accents from a word, and then either prefixes
 * it as a stop word or stems it. Create one with `analyserFor`.
 */
export class Analyser {
  readonly language: string;
  readonly #stopWords: ReadonlySet<string>;
  readonly #stem: Stemmer;
  readonly #hasTurkishEndings: boolean;

  /**
   * Maps a lower-case, unaccented word to a key that its inflections share. This tells inflections
   * ("university", "universities") from other words that only have the same stem ("universe").
   */
  readonly uninflected: (form: string) => string;

  /**
   * If `uninflected` is omitted, all words with the same stem count as inflections of one word, which is
   * close to the truth for the stemmers of most languages.
   */
  constructor(
    { language, stopWords, revision }: Analysis,
    stem: Stemmer,
    uninflected: (form: string) => string = () => "",
  ) {
    this.uninflected = uninflected;
    this.language = language;
    this.#stopWords = new Set(stopWords);
    this.#stem = stem;
    this.#hasTurkishEndings = language === "tr" && revision !== undefined;
  }

  /** Removes the clitic from a spelling: "dog's" becomes "dog", and French "l'eau" becomes "eau". */
  bare(word: string): string {
    if (!word.includes("'")) return word;
    // Turkish separates a proper name from its suffixes with an apostrophe.
    if (this.#hasTurkishEndings) return word.slice(0, word.indexOf("'"));
    return word.replace(ELIDING_LANGUAGES.includes(this.language) ? ELISION : ENGLISH_CLITIC, "");
  }

  /** Returns the term for a spelling (a word that has been through `spelling`): "running" becomes "run". */
  term(word: string): string {
    let spelt = this.bare(word);
    let folded = fold(spelt);
    if (this.#stopWords.has(hasDistinctLetters(spelt, this.language) ? spelt : folded)) return STOP + folded;
    if (folded.includes("'")) {
      if (folded.endsWith("n't") && this.#stopWords.has("not")) return STOP + folded;
      folded = folded.replaceAll("'", "");
      spelt = spelt.replaceAll("'", "");
    }
    if (this.language === "none") return folded;
    if (this.language === "ko" && isParticle(folded)) return STOP + folded;
    return this.#stem(withoutAffixes(folded), spelt) || folded;
  }

  /**
   * Returns the extra spellings under which a word is indexed: its camel-case and digit pieces, the word
   * without a possible affix or elided article, and its umlauts as digraphs. `typed` must have its original
   * case.
   */
  parts(typed: string): string[] {
    const word = spelling(typed);
    // Even if the corpus's language has no elision, index "hôpital" for "l'hôpital". It is only an extra
    // spelling, since the whole word may be a proper name.
    const elided =
      word.includes("'") && this.bare(word) === word && ELISION.test(word) ? [word.replace(ELISION, "")] : [];
    return [
      ...piecesOf(typed).map(spelling),
      ...possibleBases(fold(word)),
      ...elided,
      ...withDigraphs(word, this.language),
    ];
  }

  /**
   * Returns every term under which a word or a compound name (such as `os.path`) is indexed, with the whole
   * word's term first. `marked` is the text as written, preceded by its field's prefix, if any, and by `NAME`
   * if it is a compound name. For example, "fetchInvoice" yields "fetchinvoic", "~fetch" and "~invoic".
   */
  termsOf(marked: string): string[] {
    const field = fieldOf(marked);
    if (field !== "") return this.termsOf(marked.slice(1)).map((term) => field + term);
    if (marked[0] === NAME) return this.#termsOfName(spelling(marked.slice(1)));
    // Fast path: most words consist only of lower-case ASCII letters, or only of digits.
    if (/^(?:[a-z]+|\d+)$/.test(marked))
      return [this.#stopWords.has(marked) ? STOP + marked : this.#stem(marked, marked) || marked];
    const terms = [this.term(spelling(marked))];
    if (isStopTerm(terms[0])) return terms;
    // Where stemming depends on accents, also index the unaccented word, so that a query without accents
    // matches.
    const unaccented = TERMS_DEPEND_ON_ACCENTS.includes(this.language) ? [fold(spelling(marked))] : [];
    for (const part of [...this.parts(marked), ...unaccented]) {
      const term = this.term(part);
      if (term !== terms[0] && !isStopTerm(term) && !terms.includes(PART + term)) terms.push(PART + term);
    }
    return terms;
  }

  /** Returns the display spelling and the term of a single word, given as it was written. */
  analyse(typed: string): Pick<Token, "word" | "term"> {
    const word = spelling(typed);
    return { word: this.bare(word), term: this.term(word) };
  }

  /** Splits a text into words and analyses each. Pass the same `cache` to several calls to reuse analyses. */
  tokens(text: string, cache: Map<string, Pick<Token, "word" | "term">> = new Map()): Token[] {
    const tokens: Token[] = [];
    for (const splitter = new Splitter(text); splitter.next();) {
      const { start, end } = splitter;
      const typed = text.slice(start, end);
      let analysed = cache.get(typed);
      if (!analysed) {
        analysed = this.analyse(typed);
        cache.set(typed, analysed);
      }
      tokens.push({ start, end, word: analysed.word, term: analysed.term });
    }
    return tokens;
  }

  #termsOfName(name: string): string[] {
    return [name].concat(innerNames(name)).flatMap((compound) => {
      const closed = closedSpelling(compound);
      if (closed !== undefined) return CLOSED + this.term(closed);
      const joined = withoutSeparators(compound);
      return joined === undefined
        ? NAME + fold(compound)
        : [NAME + fold(compound), CLOSED + this.term(joined)];
    });
  }
}
