// Turns the text of a query into clauses, each a word with the terms that can match it. Words that the index
// lacks are spell-corrected, and prefixes are completed.
import { isSmall, RANKING } from "../../corpus/scoring/parameters.js";
import {
  type Clause,
  isKnown,
  lookUp,
  type Lookup,
  nameLookups,
  type RelatedTerms,
  wordLookups,
} from "../../corpus/words/clauses.js";
import type { LexiconEntry } from "../../corpus/words/lexicon.js";
import { entriesWithPrefix, Speller, wordsAmong } from "../../corpus/words/spelling.js";
import type { IndexReader } from "../../model/reader.js";
import { fold, spelling } from "../../text/folding.js";
import { isStopTerm, STOP } from "../../text/marks.js";
import { innerNames } from "../../text/names.js";
import { possibleBases } from "../../text/parts.js";
import { MAX_RARITY } from "../../thesaurus/word-vectors.js";
import { compoundsOf, splitCompound } from "./compounds.js";
import { relatedWordsOf, synonymsIn } from "./related-words.js";
import { namesAmong, type Unit, unitsOf } from "./units.js";

/**
 * The maximum length of a query, in words, for which its words are also searched for inside compound words.
 * That search reads the whole lexicon for each word.
 */
const MAX_WORDS_FOR_COMPOUNDS = 40;

/** Matches a number with separators, such as 25,000 or 1.5, and any unit that is joined to it. */
const SEPARATED_NUMBER = /^\$?(\d+(?:[.,]\d+)+)(\p{L}*)$/u;

/**
 * The settings of prefix completion for a finished word, a word being typed, and `word*`: the maximum number
 * of completions, and their match weight if the index also has the word itself.
 */
const ENDINGS = {
  finished: { maxCompletions: 0, weight: 0 },
  typing: { maxCompletions: 100, weight: 0.5 },
  starred: { maxCompletions: 2000, weight: 1 },
} as const;
type Ending = keyof typeof ENDINGS;

/** A word of the query that was corrected or completed. */
export interface Correction {
  /** The word as it was typed, in lower case. */
  readonly word: string;
  /** The word that was searched for in its place. */
  readonly used: string;
}

export interface QueryAnalysisOptions {
  /** True if the last word is also matched as a prefix, unless a space follows it. */
  readonly typing: boolean;
  /** True if `word*` matches every word with that prefix. */
  readonly stars: boolean;
  /** True if words that the index lacks are spell-corrected. */
  readonly corrects: boolean;
  /**
   * True if the score uses related words, stop words and each word's rarity in general text, as in hybrid
   * mode.
   */
  readonly byMeaning: boolean;
  /** Returns true for a word inside quotes, which is neither corrected nor matched by related words. */
  readonly isQuoted: (word: string) => boolean;
}

/** A query's text, analysed into the clauses that BM25 scores and the term counts that give its latent vector. */
export class Query {
  /** The frequency of each stem in the query, by term id. These counts are projected into the latent space. */
  readonly counts: Map<number, number> = new Map();
  /** The query's words after spelling correction, including stop words. */
  readonly words: string[] = [];
  readonly corrections: Correction[] = [];
  /** The query's words that the index lacks, whether or not they were corrected. */
  readonly unknown: Set<string> = new Set();
  /** The query's words that the index has but the latent model leaves out. */
  readonly rare: Set<string> = new Set();
  /** The term ids of the query's stop words. It is filled only in hybrid mode, if the query has other words. */
  readonly stopWords: Set<number> = new Set();
  /**
   * The query's words that match neither a term nor a related word in the index, each with its specificity
   * (its weight from its rarity in general text).
   */
  readonly unmatched: Map<string, number> = new Map();
  onlyStopWords: boolean;
  readonly speller: Speller;
  /**
   * True if a query word is a prefix whose completions match at full weight: it has a `*` or is not a word
   * itself.
   */
  hasPrefixMatch: boolean = false;
  readonly #clauses: Map<string, Clause> = new Map();
  readonly #reader: IndexReader;
  readonly #options: QueryAnalysisOptions;
  /** The number of the query's words that the index has, not counting stop words, and at least 1. */
  readonly #length: number;
  readonly #isOneWord: boolean;
  readonly #synonyms: ReadonlyMap<string, RelatedTerms[]>;
  /** The query's words that are part of an identifier, contain a digit, or are capitalised as proper names. */
  readonly #names: ReadonlySet<string>;

  constructor(reader: IndexReader, text: string, options: QueryAnalysisOptions) {
    this.#reader = reader;
    this.#options = options;
    this.speller = new Speller(reader);
    const units = unitsOf(text);
    const stems = units
      .flatMap(({ words }) => words.map((word) => this.#termOf(word)))
      .filter((term) => !isStopTerm(term));
    this.#length = Math.max(1, stems.filter((stem) => isKnown(reader, stem)).length);
    this.#isOneWord = units.length === 1;
    this.onlyStopWords = stems.length === 0;
    this.#synonyms = synonymsIn(reader, text);
    this.#names = namesAmong(units, text);
    for (const [i, unit] of units.entries()) {
      this.#addQuantity(unit, units[i + 1]);
      const after = text.slice(unit.end, unit.end + 2);
      const isStarred = options.stars && /^\*(?!\S)/.test(after);
      let ending: Ending = "finished";
      if (isStarred) ending = "starred";
      else if (options.typing && /^[-.]?$/.test(after)) ending = "typing";
      if (SEPARATED_NUMBER.test(unit.name ?? "")) this.#addNumber(unit, units[i + 1], ending);
      else this.#addUnit(unit, ending);
    }
    // Stop words get no clause in a query that has other words. If spelling correction has turned all of
    // those into stop words, add the words again so that the query has clauses.
    if (this.#clauses.size > 0 || this.corrections.length === 0) return;
    this.onlyStopWords = true;
    for (const word of this.words.splice(0)) this.#addWord(word, "finished", true);
  }

  get clauses(): Clause[] {
    return [...this.#clauses.values()];
  }

  #addUnit({ name, words }: Unit, ending: Ending): void {
    const spelt = spelling(name ?? "");
    const isFound = name !== undefined && this.#addName(spelt, ending);
    if (name !== undefined && !isFound) {
      // A compound name that the index lacks is spell-corrected only if one of its words is unknown too, or
      // an underscore shows that it is an identifier.
      const isDoubtful =
        name.includes("_") || words.some((word) => !isKnown(this.#reader, this.#termOf(word)));
      const used = isDoubtful && words.length > 1 ? this.#correct(spelt) : undefined;
      if (used !== undefined) return unitsOf(used).forEach((unit) => this.#addUnit(unit, "finished"));
      if (name.startsWith("-")) this.unknown.add(spelt);
      for (const inner of innerNames(spelt))
        this.#addName(inner, spelt.endsWith(inner) ? ending : "finished");
    }
    words.forEach((word, i) => this.#addWord(word, i === words.length - 1 ? ending : "finished", isFound));
  }

  /**
   * Adds a number with separators as one word. Its groups of digits count only as low-weighted parts, so that
   * 45,000 is not a good match for 25,000.
   */
  #addNumber({ name = "", words }: Unit, next: Unit | undefined, ending: Ending): void {
    const reader = this.#reader;
    const [typed, number, measure] = SEPARATED_NUMBER.exec(spelling(name)) as RegExpExecArray;
    const shapes = new Set([typed, number, number + spelling(next?.words[0] ?? "")]);
    const whole = [...shapes].flatMap((shape) => nameLookups(reader, shape));
    // A version number also matches a longer one, as 3.11 matches 3.11.2.
    const completions =
      ending === "finished" ? this.#startingWith(`${number}.`, "typing") : this.#startingWith(typed, ending);
    if (
      !this.#addClause(typed, "word", 1, [...whole, ...this.#lookUpCompletions(completions, whole, ending)])
    ) {
      this.unknown.add(typed);
      this.unmatched.set(typed, this.#specificityOf(typed));
    }
    this.words.push(...words.map(spelling));
    this.#addParts([...number.split(/[.,]/), measure].filter(Boolean), RANKING.words.parts);
  }

  /** Adds a clause for a number and the following word written together, so that "500 mg" finds "500mg". */
  #addQuantity(number: Unit, unit: Unit | undefined): void {
    if (!unit || (number.name ?? unit.name) !== undefined) return;
    const joined = spelling(`${number.words[0]} ${unit.words[0]}`);
    if (/^\d+ \p{L}+$/u.test(joined))
      this.#addClause(joined, "part", 1, wordLookups(this.#reader, joined.replace(" ", ""), 1));
  }

  /**
   * Adds a clause for a whole name, such as `os.path`. Returns true if the index has the name or a
   * completion.
   */
  #addName(name: string, ending: Ending): boolean {
    const whole = nameLookups(this.#reader, name);
    const completions = this.#lookUpCompletions(this.#startingWith(name, ending), whole, ending);
    return this.#addClause(name, "name", 1, [...whole, ...completions]);
  }

  /**
   * Adds a clause for one word. If `isTrusted` is set, as for a word inside a name that the index has, the
   * word is never corrected or reported as unknown.
   */
  #addWord(typed: string, ending: Ending, isTrusted: boolean): void {
    const reader = this.#reader;
    const word = reader.analyser.bare(spelling(typed));
    const stem = this.#termOf(typed);
    const starting = this.#startingWith(word, ending);
    if (isStopTerm(stem) && !this.onlyStopWords) {
      const id = this.#options.byMeaning ? reader.findTerm(stem) : undefined;
      if (id !== undefined) this.stopWords.add(id);
      this.words.push(word);
      this.#addClause(word, "word", ENDINGS[ending].weight, this.#lookUpCompletions(starting, [], ending));
      return;
    }
    const compounds = this.#length > MAX_WORDS_FOR_COMPOUNDS ? [] : compoundsOf(reader, stem);
    const own = [
      ...wordLookups(reader, word, this.#length),
      ...lookUp(reader, compounds, RANKING.words.inside),
    ];
    const lookups = [...own, ...this.#lookUpCompletions(starting, own, ending)];
    if (lookups.length === 0 && !isTrusted) return this.#addUnknown(typed, word);

    const used = own.length > 0 ? word : (wordsAmong(reader, starting).at(0)?.word ?? word);
    if (used !== word && ending === "typing" && !isTrusted) this.corrections.push({ word, used });
    this.words.push(used);
    this.#countForProjection(used);
    this.#addClause(
      used,
      "word",
      1,
      lookups,
      own.length > 0 && ending !== "starred" ? this.#relatedWordsFor(word, own) : [],
    );
    if (own.length > 0) this.#addParts(reader.analyser.parts(typed), RANKING.words.parts);
  }

  /**
   * Handles a word that the index lacks. The word is spell-corrected, unless it is a known word with an affix
   * or is in the user's synonym list. Failing that, it is matched by its known parts, or else by its related
   * words.
   */
  #addUnknown(typed: string, word: string): void {
    const reader = this.#reader;
    const isKnownWord = (part: string): boolean => isKnown(reader, this.#termOf(part));
    const hasKnownBase = possibleBases(fold(word)).some(isKnownWord);
    const hasSynonyms = this.#synonyms.has(this.#termOf(word));
    const used = hasKnownBase || hasSynonyms ? undefined : this.#correct(word);
    if (used !== undefined) return this.#addWord(used, "finished", true);
    const parts = [...reader.analyser.parts(typed), ...splitCompound(reader, fold(word))];
    const known = parts.filter(isKnownWord);
    if (!hasKnownBase && (known.length === 0 || known.length < parts.length)) this.unknown.add(word);
    this.words.push(word);
    const hasRelatedWords =
      known.length === 0 && this.#addClause(word, "word", 1, [], this.#relatedWordsFor(word, []));
    if (!hasRelatedWords && this.unknown.has(word)) this.unmatched.set(word, this.#specificityOf(word));
    this.#addParts(known, 1);
    for (const part of known) this.#countForProjection(part);
  }

  /**
   * Returns the synonyms and the neighbours by word vector that may match in place of a query word. `own` are
   * the terms that match the word itself.
   */
  #relatedWordsFor(word: string, own: readonly Lookup[]): RelatedTerms[] {
    const reader = this.#reader;
    if (!this.#options.byMeaning || this.#options.isQuoted(word)) return [];
    const stem = this.#termOf(word);
    const synonyms = this.#synonyms.get(stem) ?? [];
    const isWorthwhile = isSmall(reader) || own.length === 0;
    const meaning =
      isWorthwhile &&
      !this.#names.has(word) &&
      !isStopTerm(stem) &&
      reader.thesaurus?.meaningOf(fold(word), stem);
    return meaning ? [...synonyms, ...relatedWordsOf(reader, meaning, stem)] : synonyms;
  }

  /**
   * Returns a weight for a query word from its rarity in general text, since a small corpus's own counts
   * overrate common words. The weight is 1 in a large corpus, and outside hybrid mode.
   */
  #specificityOf(word: string): number {
    const thesaurus = this.#options.byMeaning && isSmall(this.#reader) && this.#reader.thesaurus;
    if (!thesaurus) return 1;
    const rarity = thesaurus.meaningOf(fold(word), this.#termOf(word))?.rarity ?? MAX_RARITY;
    return (rarity / RANKING.words.usualRarity) ** RANKING.words.rarityPower;
  }

  #addParts(parts: readonly string[], weight: number): void {
    for (const part of parts.filter((word) => !isStopTerm(this.#termOf(word))))
      this.#addClause(part, "part", weight / parts.length, wordLookups(this.#reader, part, parts.length));
  }

  #startingWith(start: string, ending: Ending): LexiconEntry[] {
    const listed =
      ending === "finished"
        ? []
        : entriesWithPrefix(this.#reader, fold(start), ENDINGS[ending].maxCompletions);
    return listed.filter(({ kind }) => kind !== STOP || this.#isOneWord);
  }

  /** Returns the terms that complete a prefix, leaving out those in `own`, which match the word itself. */
  #lookUpCompletions(starting: readonly LexiconEntry[], own: readonly Lookup[], ending: Ending): Lookup[] {
    const weight = own.length > 0 ? ENDINGS[ending].weight : 1;
    const completions = lookUp(this.#reader, [...new Set(starting.map(({ term }) => term))], weight).filter(
      ({ term }) => !own.some((lookup) => lookup.term === term),
    );
    this.hasPrefixMatch ||= completions.length > 0 && weight === 1;
    return completions;
  }

  #correct(word: string): string | undefined {
    const used =
      this.#options.corrects && !this.#options.isQuoted(word)
        ? this.speller.correctionOf(word, this.#names.has(word))
        : undefined;
    if (used !== undefined && !this.unknown.has(word)) this.corrections.push({ word, used });
    if (used !== undefined) this.unknown.add(word);
    return used;
  }

  /** Counts a word toward the query's latent vector, and records it as rare if the model lacks it. */
  #countForProjection(word: string): void {
    const id = this.#reader.findTerm(this.#termOf(word));
    if (id !== undefined) this.counts.set(id, (this.counts.get(id) ?? 0) + 1);
    if (id === undefined || id >= this.#reader.modelTerms) this.rare.add(word);
  }

  /**
   * Adds a clause, or adds `weight` to the clause with the same word and role. Returns false, and adds
   * nothing, if `lookups` and `relatedWords` are both empty.
   */
  #addClause(
    word: string,
    role: Clause["role"],
    weight: number,
    lookups: Lookup[],
    relatedWords: RelatedTerms[] = [],
  ): boolean {
    if (lookups.length + relatedWords.length === 0) return false;
    const key = `${role} ${word}`;
    const total = weight + (this.#clauses.get(key)?.weight ?? 0);
    this.#clauses.set(key, {
      word,
      role,
      weight: total,
      specificity: this.#specificityOf(word),
      lookups,
      relatedWords,
    });
    return true;
  }

  #termOf(typed: string): string {
    return this.#reader.analyser.term(spelling(typed));
  }
}
