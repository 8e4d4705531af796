// Turns the text of a query into clauses. On the way it corrects the words that the index lacks, and completes others.
import type { IndexReader } from "../../model/reader.js";
import { fold, spelling } from "../../text/folding.js";
import { isStopTerm, STOP } from "../../text/marks.js";
import { innerNames } from "../../text/names.js";
import { possibleBases } from "../../text/parts.js";
import { type Clause, INSIDE, isKnown, lookUp, type Lookup, nameLookups, wordLookups } from "./clauses.js";
import { compoundsOf, splitCompound } from "./compounds.js";
import type { Listed } from "./lexicon.js";
import { listedStarting, Speller, wordsAmong } from "./spelling.js";
import { type Unit, unitsOf } from "./units.js";

/** What the parts of a known word add together, beside 1 for the word. */
const PARTS = 0.2;
/** A query of more words is not searched for inside compounds, which reads the whole lexicon for each. */
const MOST_COMPOUNDED = 40;

/** How a word is completed: by how many terms at most, and what they count for if the word is known by itself. */
const ENDINGS = {
  finished: { most: 0, weight: 0 },
  typing: { most: 100, weight: 0.5 },
  starred: { most: 2000, weight: 1 },
} as const;
type Ending = keyof typeof ENDINGS;

export interface Correction {
  /** As it was typed, in lower case. */
  readonly word: string;
  readonly used: string;
}

export interface Reading {
  /** The last word is unfinished, unless a space follows it. */
  readonly typing: boolean;
  /** Whether `word*` is a prefix. */
  readonly stars: boolean;
  readonly mayCorrect: (word: string) => boolean;
}

export class Query {
  /** The count of each stem, which places the query in the latent space. */
  readonly counts: Map<number, number> = new Map();
  /** Its words, stop words too, as they have been corrected. */
  readonly words: string[] = [];
  readonly corrections: Correction[] = [];
  /** The words that the index lacks, corrected or not; and the known ones that are outside the model. */
  readonly unknown: Set<string> = new Set();
  readonly rare: Set<string> = new Set();
  onlyStopWords: boolean;
  readonly speller: Speller;
  /** Whether a word stands for all that start with it. */
  isOpen: boolean = false;
  readonly #clauses: Map<string, Clause> = new Map();
  readonly #reader: IndexReader;
  readonly #reading: Reading;
  /** Its known words, stop words aside. */
  readonly #length: number;
  readonly #isOneWord: boolean;

  constructor(reader: IndexReader, text: string, reading: Reading) {
    this.#reader = reader;
    this.#reading = reading;
    this.speller = new Speller(reader);
    const units = unitsOf(text);
    const stems = units
      .flatMap(({ words }) => words.map((word) => this.#termOf(word)))
      .filter((term) => !isStopTerm(term));
    this.#length = Math.max(1, stems.filter((stem) => isKnown(reader, stem)).length);
    this.#isOneWord = units.length === 1;
    this.onlyStopWords = stems.length === 0;
    for (const unit of units) {
      const after = text.slice(unit.end, unit.end + 2);
      const isStarred = reading.stars && /^\*(?!\S)/.test(after);
      this.#addUnit(
        unit,
        isStarred ? "starred" : reading.typing && /^[-.]?$/.test(after) ? "typing" : "finished",
      );
    }
    // A correction may have left nothing but stop words.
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
      // Known words that are joined in a new way are no mistake, unless they are meant as a name in code.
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

  #addName(name: string, ending: Ending): boolean {
    const whole = nameLookups(this.#reader, name);
    const longer = this.#lookUpLonger(this.#startingWith(name, ending), whole, ending);
    return this.#push(name, "name", 1, [...whole, ...longer]);
  }

  /** A word that `isVouchedFor`, as by the name that it is in, need not be known by itself. */
  #addWord(typed: string, ending: Ending, isVouchedFor: boolean): void {
    const reader = this.#reader;
    const [word, stem] = [reader.analyser.bare(spelling(typed)), this.#termOf(typed)];
    const starting = this.#startingWith(word, ending);
    if (isStopTerm(stem) && !this.onlyStopWords) {
      this.words.push(word);
      this.#push(word, "word", ENDINGS[ending].weight, this.#lookUpLonger(starting, [], ending));
      return;
    }
    const compounds = this.#length > MOST_COMPOUNDED ? [] : compoundsOf(reader, stem);
    const own = [...wordLookups(reader, word, this.#length), ...lookUp(reader, compounds, INSIDE)];
    const lookups = [...own, ...this.#lookUpLonger(starting, own, ending)];
    if (lookups.length === 0 && !isVouchedFor) return this.#addUnknown(typed, word);

    const used = own.length > 0 ? word : (wordsAmong(reader, starting).at(0)?.word ?? word);
    if (used !== word && ending === "typing" && !isVouchedFor) this.corrections.push({ word, used });
    this.words.push(used);
    this.#place(used);
    this.#push(used, "word", 1, lookups);
    if (own.length > 0) this.#addParts(reader.analyser.parts(typed), PARTS);
  }

  /** It is a known word with an affix, or it is corrected, or its known parts stand in for it. */
  #addUnknown(typed: string, word: string): void {
    const reader = this.#reader;
    const isKnownWord = (part: string): boolean => isKnown(reader, this.#termOf(part));
    const hasKnownBase = possibleBases(fold(word)).some(isKnownWord);
    const used = hasKnownBase ? undefined : this.#correct(word);
    if (used !== undefined) return this.#addWord(used, "finished", true);
    const parts = [...reader.analyser.parts(typed), ...splitCompound(reader, fold(word))];
    const known = parts.filter(isKnownWord);
    if (!hasKnownBase && (known.length === 0 || known.length < parts.length)) this.unknown.add(word);
    this.words.push(word);
    this.#addParts(known, 1);
    for (const part of known) this.#place(part);
  }

  #addParts(parts: readonly string[], weight: number): void {
    for (const part of parts.filter((word) => !isStopTerm(this.#termOf(word))))
      this.#push(part, "part", weight / parts.length, wordLookups(this.#reader, part, parts.length));
  }

  #startingWith(start: string, ending: Ending): Listed[] {
    const listed =
      ending === "finished" ? [] : listedStarting(this.#reader, fold(start), ENDINGS[ending].most);
    return listed.filter(({ kind }) => kind !== STOP || this.#isOneWord);
  }

  /** The completions of a word, without the terms that are its `own`. */
  #lookUpLonger(starting: readonly Listed[], own: readonly Lookup[], ending: Ending): Lookup[] {
    const weight = own.length > 0 ? ENDINGS[ending].weight : 1;
    const longer = lookUp(this.#reader, [...new Set(starting.map(({ term }) => term))], weight).filter(
      ({ term }) => !own.some((lookup) => lookup.term === term),
    );
    this.isOpen ||= longer.length > 0 && weight === 1;
    return longer;
  }

  #correct(word: string): string | undefined {
    const used = this.#reading.mayCorrect(word) ? this.speller.correctionOf(word) : undefined;
    if (used !== undefined && !this.unknown.has(word)) this.corrections.push({ word, used });
    if (used !== undefined) this.unknown.add(word);
    return used;
  }

  #place(word: string): void {
    const id = this.#reader.findTerm(this.#termOf(word));
    if (id !== undefined) this.counts.set(id, (this.counts.get(id) ?? 0) + 1);
    if (id === undefined || id >= this.#reader.modelTerms) this.rare.add(word);
  }

  /** Returns whether there is anything to look up. */
  #push(word: string, role: Clause["role"], weight: number, lookups: Lookup[]): boolean {
    if (lookups.length === 0) return false;
    const key = `${role} ${word}`;
    this.#clauses.set(key, { word, role, weight: weight + (this.#clauses.get(key)?.weight ?? 0), lookups });
    return true;
  }

  #termOf(typed: string): string {
    return this.#reader.analyser.term(spelling(typed));
  }
}
