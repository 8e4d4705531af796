// Turns the text of a query into clauses. On the way it corrects the words that the index lacks, and completes others.
import { isSmall, RANKING } from "../../corpus/scoring/parameters.js";
import {
  type Clause,
  isKnown,
  lookUp,
  type Lookup,
  nameLookups,
  type StandIn,
  wordLookups,
} from "../../corpus/words/clauses.js";
import type { Listed } from "../../corpus/words/lexicon.js";
import { listedStarting, Speller, wordsAmong } from "../../corpus/words/spelling.js";
import type { IndexReader } from "../../model/reader.js";
import { fold, spelling } from "../../text/folding.js";
import { isStopTerm, STOP } from "../../text/marks.js";
import { innerNames } from "../../text/names.js";
import { possibleBases } from "../../text/parts.js";
import { MOST_RARITY } from "../../thesaurus/word-vectors.js";
import { compoundsOf, splitCompound } from "./compounds.js";
import { relatedWordsOf, synonymsIn } from "./related-words.js";
import { namesAmong, type Unit, unitsOf } from "./units.js";

/** A query of more words is not searched for inside compounds, which reads the whole lexicon for each. */
const MOST_COMPOUNDED = 40;

/** A number such as 25,000 or 1.5, and any unit that is joined to it. */
const SEPARATED_NUMBER = /^\$?(\d+(?:[.,]\d+)+)(\p{L}*)$/u;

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
  readonly corrects: boolean;
  /** Whether general knowledge and stop words count, as they do in the default mode. */
  readonly byMeaning: boolean;
  /** A quoted word is neither corrected nor widened. */
  readonly isQuoted: (word: string) => boolean;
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
  /** The terms of its stop words, if it has other words too and they are to count. */
  readonly stopWords: Set<number> = new Set();
  /** The specificity of each word that has neither a match nor a relative in the index. */
  readonly unmatched: Map<string, number> = new Map();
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
  readonly #synonyms: ReadonlyMap<string, StandIn[]>;
  /** Its words that are part of a name in code, or that a capital marks as proper names. */
  readonly #names: ReadonlySet<string>;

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
    this.#synonyms = synonymsIn(reader, text);
    this.#names = namesAmong(units, text);
    for (const [i, unit] of units.entries()) {
      this.#addQuantity(unit, units[i + 1]);
      const after = text.slice(unit.end, unit.end + 2);
      const isStarred = reading.stars && /^\*(?!\S)/.test(after);
      const ending = isStarred ? "starred" : reading.typing && /^[-.]?$/.test(after) ? "typing" : "finished";
      if (SEPARATED_NUMBER.test(unit.name ?? "")) this.#addNumber(unit, units[i + 1], ending);
      else this.#addUnit(unit, ending);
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

  /** A number with separators is one word, and its groups of digits are only its parts: 45,000 does not answer 25,000. */
  #addNumber({ name = "", words }: Unit, next: Unit | undefined, ending: Ending): void {
    const reader = this.#reader;
    const [typed, number, measure] = SEPARATED_NUMBER.exec(spelling(name)) as RegExpExecArray;
    const shapes = new Set([typed, number, number + spelling(next?.words[0] ?? "")]);
    const whole = [...shapes].flatMap((shape) => nameLookups(reader, shape));
    // A version is also found in a longer one, as 3.11 is in 3.11.2.
    const longer =
      ending === "finished" ? this.#startingWith(`${number}.`, "typing") : this.#startingWith(typed, ending);
    if (!this.#push(typed, "word", 1, [...whole, ...this.#lookUpLonger(longer, whole, ending)])) {
      this.unknown.add(typed);
      this.unmatched.set(typed, this.#specificityOf(typed));
    }
    this.words.push(...words.map(spelling));
    this.#addParts([...number.split(/[.,]/), measure].filter(Boolean), RANKING.words.parts);
  }

  /** A number and its unit are also looked up as one word: "500 mg" finds 500mg. */
  #addQuantity(number: Unit, unit: Unit | undefined): void {
    if (!unit || (number.name ?? unit.name) !== undefined) return;
    const joined = spelling(`${number.words[0]} ${unit.words[0]}`);
    if (/^\d+ \p{L}+$/u.test(joined))
      this.#push(joined, "part", 1, wordLookups(this.#reader, joined.replace(" ", ""), 1));
  }

  #addName(name: string, ending: Ending): boolean {
    const whole = nameLookups(this.#reader, name);
    const longer = this.#lookUpLonger(this.#startingWith(name, ending), whole, ending);
    return this.#push(name, "name", 1, [...whole, ...longer]);
  }

  /** A word that `isVouchedFor`, as by the name that it is in, need not be known by itself. */
  #addWord(typed: string, ending: Ending, isVouchedFor: boolean): void {
    const reader = this.#reader;
    const word = reader.analyser.bare(spelling(typed));
    const stem = this.#termOf(typed);
    const starting = this.#startingWith(word, ending);
    if (isStopTerm(stem) && !this.onlyStopWords) {
      const id = this.#reading.byMeaning ? reader.findTerm(stem) : undefined;
      if (id !== undefined) this.stopWords.add(id);
      this.words.push(word);
      this.#push(word, "word", ENDINGS[ending].weight, this.#lookUpLonger(starting, [], ending));
      return;
    }
    const compounds = this.#length > MOST_COMPOUNDED ? [] : compoundsOf(reader, stem);
    const own = [
      ...wordLookups(reader, word, this.#length),
      ...lookUp(reader, compounds, RANKING.words.inside),
    ];
    const lookups = [...own, ...this.#lookUpLonger(starting, own, ending)];
    if (lookups.length === 0 && !isVouchedFor) return this.#addUnknown(typed, word);

    const used = own.length > 0 ? word : (wordsAmong(reader, starting).at(0)?.word ?? word);
    if (used !== word && ending === "typing" && !isVouchedFor) this.corrections.push({ word, used });
    this.words.push(used);
    this.#place(used);
    this.#push(
      used,
      "word",
      1,
      lookups,
      own.length > 0 && ending !== "starred" ? this.#standInsFor(word, own) : [],
    );
    if (own.length > 0) this.#addParts(reader.analyser.parts(typed), RANKING.words.parts);
  }

  /** It is a known word with an affix, or it is corrected, or its known parts stand in for it. */
  #addUnknown(typed: string, word: string): void {
    const reader = this.#reader;
    const isKnownWord = (part: string): boolean => isKnown(reader, this.#termOf(part));
    const hasKnownBase = possibleBases(fold(word)).some(isKnownWord);
    const isListed = this.#synonyms.has(this.#termOf(word));
    const used = hasKnownBase || isListed ? undefined : this.#correct(word);
    if (used !== undefined) return this.#addWord(used, "finished", true);
    const parts = [...reader.analyser.parts(typed), ...splitCompound(reader, fold(word))];
    const known = parts.filter(isKnownWord);
    if (!hasKnownBase && (known.length === 0 || known.length < parts.length)) this.unknown.add(word);
    this.words.push(word);
    const isWidened = known.length === 0 && this.#push(word, "word", 1, [], this.#standInsFor(word, []));
    if (!isWidened && this.unknown.has(word)) this.unmatched.set(word, this.#specificityOf(word));
    this.#addParts(known, 1);
    for (const part of known) this.#place(part);
  }

  /** `own` are the lookups of the word itself. */
  #standInsFor(word: string, own: readonly Lookup[]): StandIn[] {
    const reader = this.#reader;
    if (!this.#reading.byMeaning || this.#reading.isQuoted(word)) return [];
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

  /** A word that is common in general text says less of what is wanted than a small corpus's own counts suggest. */
  #specificityOf(word: string): number {
    const thesaurus = this.#reading.byMeaning && isSmall(this.#reader) && this.#reader.thesaurus;
    if (!thesaurus) return 1;
    const rarity = thesaurus.meaningOf(fold(word), this.#termOf(word))?.rarity ?? MOST_RARITY;
    return (rarity / RANKING.words.usualRarity) ** RANKING.words.rarityPower;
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
    const used =
      this.#reading.corrects && !this.#reading.isQuoted(word)
        ? this.speller.correctionOf(word, this.#names.has(word))
        : undefined;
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
  #push(
    word: string,
    role: Clause["role"],
    weight: number,
    lookups: Lookup[],
    relatedWords: StandIn[] = [],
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
