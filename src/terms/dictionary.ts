// The words and the terms of a corpus stay as bytes in two tables. An object for each would take most of a build's heap.
import { enlarged } from "../arrays.js";
import type { Analyser, Analysis } from "../text/analyser.js";
import { spelling } from "../text/folding.js";
import { fieldOf, NAME } from "../text/marks.js";
import { analyserFor } from "../text/natural.js";
import { formBit, withForms } from "./cell.js";
import { countSpelling, NO_SPELLINGS, NOTHING, placeOfForm, roleOf, type TermEntry } from "./term.js";
import { FLAG_BITS } from "./token.js";
import { WordTable } from "./word-table.js";

/** Terms by number, with their spellings but as yet without frequencies. A list of entries is one. */
export type Terms = Pick<TermEntry[], "length" | "at">;

/** The terms of some text, and how each of its words is counted. */
export interface WordTerms {
  readonly entries: Terms;
  readonly roles: Uint8Array;
  /** The terms of word w are `terms` from `starts[w]` to `starts[w + 1]`. The word's own term is the first. */
  readonly starts: Uint32Array;
  readonly terms: Uint32Array;
  /** For each word, the bits of a cell that say which form of its own term it is. */
  readonly forms: Int32Array;
  /** A name has no spelling. */
  readonly spellingOf: (word: number) => string | undefined;
  /** The most cells that the text can make. */
  readonly mostCells: number;
}

/** Gives the words of many partitions one numbering, and finds the terms of each distinct word once. */
export class Dictionary {
  /** The distinct words so far. */
  size: number = 0;
  readonly #words: WordTable = new WordTable();
  #totals: Uint32Array = new Uint32Array(0);
  #analysed: AnalysedWords | undefined;

  /** Renumbers tokens in place. `words` are what their own table has handed out. */
  enter(words: Uint8Array, tokens: Uint32Array): void {
    const numbers = this.#words.numberAll(words);
    if (this.#totals.length < this.#words.size) this.#totals = enlarged(this.#totals, 2 * this.#words.size);
    this.size += renumberTokens(tokens, numbers, this.#totals);
  }

  /** Forgets all words, and keeps its memory. */
  clear(): this {
    this.size = 0;
    this.#words.take();
    this.#totals = new Uint32Array(0);
    this.#analysed?.clear();
    return this;
  }

  /** Finds the terms of the new words, if the analysis is known. */
  catchUp(): void {
    this.#analysed?.catchUp(this.#words);
  }

  /** If the analysis is not the one so far, all words are analysed anew. */
  analyseAs(analysis: Analysis): AnalysedWords {
    const earlier = this.#analysed?.analysis;
    if (analysis !== earlier && JSON.stringify(analysis) !== JSON.stringify(earlier))
      this.#analysed = new AnalysedWords(analysis);
    const analysed = this.#analysed as AnalysedWords;
    analysed.analysis = analysis;
    return analysed.catchUp(this.#words);
  }

  wordTerms(analysis: Analysis): WordTerms {
    const analysed = this.analyseAs(analysis);
    const { analyser, table } = analysed;
    const starts = new Uint32Array(analysed.starts);
    const terms = new Uint32Array(analysed.terms);
    const totals = this.#totals;
    // Each term has a linked list of the words whose own term it is.
    const firstWords = new Uint32Array(table.size);
    const nextWords = new Uint32Array(starts.length);
    let mostCells = 0;
    for (let word = 1; word + 1 < starts.length; word++) {
      if (totals[word] === 0) continue;
      mostCells += totals[word] * (starts[word + 1] - starts[word]);
      nextWords[word] = firstWords[terms[starts[word]]];
      firstWords[terms[starts[word]]] = word;
    }
    const spellingOf = (word: number): string | undefined => {
      const marked = this.#words.word(word);
      const typed = marked.slice(fieldOf(marked).length);
      return typed[0] === NAME ? undefined : analyser.bare(spelling(typed));
    };
    const entryOf = (term: number): TermEntry => {
      const entry = { term: table.word(term), documentFrequency: 0, spellings: NO_SPELLINGS };
      for (let word = firstWords[term]; word !== 0; word = nextWords[word]) {
        const spelt = spellingOf(word);
        if (spelt !== undefined) countSpelling(entry, spelt, totals[word]);
      }
      return entry;
    };
    const forms = new Int32Array(starts.length);
    for (let term = 0; term < firstWords.length; term++) {
      const entry = nextWords[firstWords[term]] === 0 ? undefined : entryOf(term);
      for (
        let word = firstWords[term];
        entry && entry.spellings.length > 1 && word !== 0;
        word = nextWords[word]
      )
        forms[word] = withForms(formBit(placeOfForm(entry, spellingOf(word) as string)));
    }
    const roles = new Uint8Array(analysed.roles);
    return {
      entries: { length: roles.length, at: entryOf },
      roles,
      starts,
      terms,
      forms,
      spellingOf,
      mostCells,
    };
  }
}

/** Also adds each word's uses to its total. Returns how many words had none before. */
function renumberTokens(tokens: Uint32Array, numbers: Uint32Array, totals: Uint32Array): number {
  const uses = new Uint32Array(numbers.length);
  for (let at = 0; at < tokens.length; at++) {
    const word = tokens[at] >>> FLAG_BITS;
    tokens[at] += (numbers[word] - word) << FLAG_BITS;
    uses[word]++;
  }
  let fresh = 0;
  for (let word = 0; word < uses.length; word++) {
    if (uses[word] > 0 && totals[numbers[word]] === 0) fresh++;
    totals[numbers[word]] += uses[word];
  }
  return fresh;
}

/** The growing lists of a `WordTerms`. */
class AnalysedWords {
  analysis: Analysis;
  readonly analyser: Analyser;
  readonly table: WordTable = new WordTable();
  readonly starts: number[] = [0];
  readonly terms: number[] = [];
  readonly roles: number[] = [];

  constructor(analysis: Analysis) {
    this.analysis = analysis;
    this.analyser = analyserFor(analysis);
  }

  clear(): void {
    this.table.take();
    this.starts.length = 1;
    this.terms.length = this.roles.length = 0;
  }

  /** Analyses the words that are new in the table. */
  catchUp(words: WordTable): this {
    while (this.starts.length <= words.size) this.#add(words.word(this.starts.length - 1));
    return this;
  }

  #add(marked: string): void {
    const { analyser, roles } = this;
    for (const term of marked === "" ? [] : analyser.termsOf(marked)) {
      const number = this.table.numberOf(term);
      while (roles.length <= number)
        roles.push(roles.length < number ? NOTHING : roleOf(term, analyser.language));
      this.terms.push(number);
    }
    this.starts.push(this.terms.length);
  }
}
