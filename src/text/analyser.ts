import { fold, hasOwnLetters, spelling, TERMS_DEPEND_ON_ACCENTS } from "./folding.js";
import { CLOSED, fieldOf, NAME, isStopTerm, PART, STOP } from "./marks.js";
import { closedSpelling, innerNames, withoutSeparators } from "./names.js";
import { isParticle, piecesOf, possibleBases, withDigraphs, withoutAffixes } from "./parts.js";
import { Splitter } from "./splitter.js";

/** All that decides how words become terms. It is stored with the index. */
export interface Analysis {
  /** A language code, or "none". */
  readonly language: string;
  readonly stopWords: readonly string[];
  /** The revision of the stemming rules. A model of format 2 has none, and keeps the rules that its terms were made by. */
  readonly revision?: 1;
}

/** Stems a folded word. It is also given the word with its accents. */
export type Stemmer = (folded: string, spelt: string) => string;

export interface Token {
  readonly start: number;
  readonly end: number;
  /** The spelling that people are shown. */
  readonly word: string;
  /** What the word is counted as. */
  readonly term: string;
}

const ENGLISH_CLITIC = /(?:'(?:s|d|m|ll|re|ve))+$/;
const ELISION = /^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|un|all|dall|dell|nell|sull|quest|quell)'/;
const ELIDING_LANGUAGES = ["fr", "it", "ca"];

/** Turns words into terms: fold the accents, drop a clitic, mark a stop word, else stem. `analyserFor` makes one. */
export class Analyser {
  readonly language: string;
  readonly #stopWords: ReadonlySet<string>;
  readonly #stem: Stemmer;
  readonly #hasTurkishEndings: boolean;

  /** Equal for the inflections of a word, among the forms of one stem. */
  readonly uninflected: (form: string) => string;

  /** Without `uninflected`, the stemmer is taken to join little but inflections, as it does in most languages. */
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

  /** A spelling without the 's or l' that leans on it. */
  bare(word: string): string {
    if (!word.includes("'")) return word;
    // Turkish sets off a name's endings with an apostrophe.
    if (this.#hasTurkishEndings) return word.slice(0, word.indexOf("'"));
    return word.replace(ELIDING_LANGUAGES.includes(this.language) ? ELISION : ENGLISH_CLITIC, "");
  }

  /** The term of a spelling. */
  term(word: string): string {
    let spelt = this.bare(word);
    let folded = fold(spelt);
    if (this.#stopWords.has(hasOwnLetters(spelt, this.language) ? spelt : folded)) return STOP + folded;
    if (folded.includes("'")) {
      if (folded.endsWith("n't") && this.#stopWords.has("not")) return STOP + folded;
      folded = folded.replaceAll("'", "");
      spelt = spelt.replaceAll("'", "");
    }
    if (this.language === "none") return folded;
    if (this.language === "ko" && isParticle(folded)) return STOP + folded;
    return this.#stem(withoutAffixes(folded), spelt) || folded;
  }

  /** The spellings of the words inside a word, and its other spellings. The word is given as it was typed. */
  parts(typed: string): string[] {
    const word = spelling(typed);
    // In a corpus of another language, l'hôpital may as well be a name.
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
   * Every term that a word or a name is counted under. It comes as it was typed, behind the mark of its field; a
   * name is also marked as one. A word's own term is the first.
   */
  termsOf(marked: string): string[] {
    const field = fieldOf(marked);
    if (field !== "") return this.termsOf(marked.slice(1)).map((term) => field + term);
    if (marked[0] === NAME) return this.#termsOfName(spelling(marked.slice(1)));
    // Most words are as plain as this.
    if (/^(?:[a-z]+|\d+)$/.test(marked))
      return [this.#stopWords.has(marked) ? STOP + marked : this.#stem(marked, marked) || marked];
    const terms = [this.term(spelling(marked))];
    if (isStopTerm(terms[0])) return terms;
    // A word that is typed without its accents must still find this one.
    const unaccented = TERMS_DEPEND_ON_ACCENTS.includes(this.language) ? [fold(spelling(marked))] : [];
    for (const part of [...this.parts(marked), ...unaccented]) {
      const term = this.term(part);
      if (term !== terms[0] && !isStopTerm(term) && !terms.includes(PART + term)) terms.push(PART + term);
    }
    return terms;
  }

  /** One word, as it was typed. */
  analyse(typed: string): Pick<Token, "word" | "term"> {
    const word = spelling(typed);
    return { word: this.bare(word), term: this.term(word) };
  }

  /** `known` remembers the analysis of each word from call to call. */
  tokens(text: string, known: Map<string, Pick<Token, "word" | "term">> = new Map()): Token[] {
    const tokens: Token[] = [];
    for (const splitter = new Splitter(text); splitter.next();) {
      const { start, end } = splitter;
      const typed = text.slice(start, end);
      let analysed = known.get(typed);
      if (!analysed) known.set(typed, (analysed = this.analyse(typed)));
      tokens.push({ start, end, word: analysed.word, term: analysed.term });
    }
    return tokens;
  }

  #termsOfName(name: string): string[] {
    return [name].concat(innerNames(name)).flatMap((one) => {
      const closed = closedSpelling(one);
      if (closed !== undefined) return CLOSED + this.term(closed);
      const joined = withoutSeparators(one);
      return joined === undefined ? NAME + fold(one) : [NAME + fold(one), CLOSED + this.term(joined)];
    });
  }
}
