import type { Analyser } from "../text/analyser.js";
import { spelling } from "../text/folding.js";
import { fieldOf, NAME } from "../text/marks.js";
import { formBit, withForms } from "./cell.js";
import { rolesOf } from "./counts.js";
import { countSpelling, NO_SPELLINGS, placeOfForm, type TermEntry } from "./term.js";
import { FLAG_BITS } from "./token.js";
import { WordTable } from "./word-table.js";

/** The terms of some text, and how each of its words is counted. */
export interface WordTerms {
  /** The terms with their spellings, but as yet without frequencies; and the role of each. */
  readonly entries: TermEntry[];
  readonly roles: Uint8Array;
  /** The terms of word w are `terms` from `starts[w]` to `starts[w + 1]`. The word's own term is the first. */
  readonly starts: Uint32Array;
  readonly terms: Uint32Array;
  /** For each word: its spelling, unless it is a name, and the bits of a cell that say which form of its own term it is. */
  readonly spellings: readonly (string | undefined)[];
  readonly forms: Uint32Array;
  /** The most cells that the text can make. */
  readonly mostCells: number;
}

/** Gives the words of many partitions one numbering, and finds the terms of each distinct word once. */
export class Dictionary {
  readonly #table: WordTable = new WordTable();
  #totals: Uint32Array = new Uint32Array(0);
  #analysed: AnalysedWords;

  constructor(analyser: Analyser) {
    this.#analysed = new AnalysedWords(analyser);
  }

  /** The distinct words so far. */
  get size(): number {
    return this.#analysed.words;
  }

  /** Renumbers tokens in place. `words` are what their own table has handed out. */
  enter(words: Uint8Array, tokens: Uint32Array): void {
    const numbers = this.#table.numberAll(words);
    const uses = renumberTokens(tokens, numbers);
    if (this.#totals.length < this.#table.size) {
      const larger = new Uint32Array(2 * this.#table.size);
      larger.set(this.#totals);
      this.#totals = larger;
    }
    for (let word = 1; word < uses.length; word++)
      if (uses[word] > 0) this.#totals[numbers[word]] += uses[word];
    this.#analysed.catchUp(this.#table);
  }

  /** Finds every word's terms anew, as is needed when a corpus turns out to be in another language. */
  reanalyse(analyser: Analyser): void {
    this.#analysed = new AnalysedWords(analyser);
    this.#analysed.catchUp(this.#table);
  }

  wordTerms(): WordTerms {
    const { entries, spellings } = this.#analysed;
    const starts = new Uint32Array(this.#analysed.starts);
    const terms = new Uint32Array(this.#analysed.terms);
    const totals = this.#totals;
    let mostCells = 0;
    for (let word = 0; word < spellings.length; word++) {
      const spelt = spellings[word];
      mostCells += totals[word] * (starts[word + 1] - starts[word]);
      if (spelt !== undefined) countSpelling(entries[terms[starts[word]]], spelt, totals[word]);
    }
    const forms = new Uint32Array(spellings.length);
    for (let word = 0; word < spellings.length; word++) {
      const spelt = spellings[word];
      if (spelt !== undefined && totals[word] > 0)
        forms[word] = withForms(formBit(placeOfForm(entries[terms[starts[word]]], spelt)));
    }
    return { entries, roles: rolesOf(entries), starts, terms, spellings, forms, mostCells };
  }
}

/** Returns how often each of the earlier numbers was used. */
function renumberTokens(tokens: Uint32Array, numbers: Uint32Array): Uint32Array {
  const uses = new Uint32Array(numbers.length);
  for (let at = 0; at < tokens.length; at++) {
    const word = tokens[at] >>> FLAG_BITS;
    tokens[at] += (numbers[word] - word) << FLAG_BITS;
    uses[word]++;
  }
  return uses;
}

/** The growing lists of a `WordTerms`. */
class AnalysedWords {
  readonly entries: TermEntry[] = [];
  readonly starts: number[] = [0];
  readonly terms: number[] = [];
  readonly spellings: (string | undefined)[] = [];
  words: number = 0;
  readonly #numbers: Map<string, number> = new Map();
  readonly #analyser: Analyser;

  constructor(analyser: Analyser) {
    this.#analyser = analyser;
  }

  /** Analyses the words that are new in the table. */
  catchUp(table: WordTable): void {
    while (this.spellings.length < table.size) {
      const marked = table.word(this.spellings.length);
      const typed = marked.slice(fieldOf(marked).length);
      this.spellings.push(
        typed === "" || typed[0] === NAME ? undefined : this.#analyser.bare(spelling(typed)),
      );
      if (marked !== "") this.#addTerms(this.#analyser.termsOf(marked));
      this.starts.push(this.terms.length);
    }
  }

  #addTerms(terms: readonly string[]): void {
    this.words++;
    for (const term of terms) {
      let number = this.#numbers.get(term);
      if (number === undefined) {
        number = this.entries.push({ term, frequency: 0, spellings: NO_SPELLINGS }) - 1;
        this.#numbers.set(term, number);
      }
      this.terms.push(number);
    }
  }
}
