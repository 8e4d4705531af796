// Maps the distinct words of a corpus to their terms during a build. Words and terms are kept as bytes in two
// hash tables, because an object for each would take up most of the build's heap.
import { enlarged } from "../arrays.js";
import type { Analyser, Analysis } from "../text/analyser.js";
import { spelling } from "../text/folding.js";
import { fieldOf, NAME } from "../text/marks.js";
import { analyserFor } from "../text/natural.js";
import { formBit, withForms } from "./cell.js";
import { countSpelling, NO_SPELLINGS, NON_WORD, indexOfForm, roleOf, type TermEntry } from "./term.js";
import { FLAG_BITS } from "./token.js";
import { WordTable } from "./word-table.js";

/**
 * Looks up term entries by term number. The entries have their spellings, but no document frequencies yet. An
 * array of entries satisfies this type.
 */
export type Terms = Pick<TermEntry[], "length" | "at">;

/** The terms of a corpus, and the mapping from each distinct word to the terms under which it is counted. */
export interface WordTerms {
  readonly entries: Terms;
  /** The result of `roleOf` for each term: `NON_WORD`, `STOP_WORD`, `FRAGMENT` or `WORD`. */
  readonly roles: Uint8Array;
  /** Word w is counted under `terms` from `starts[w]` up to `starts[w + 1]`: its main term, then any extras. */
  readonly starts: Uint32Array;
  readonly terms: Uint32Array;
  /** For each word, the bits of a count cell (see cell.ts) that say which spelling of its main term it is. */
  readonly forms: Int32Array;
  /** Returns a word's spelling, given its number. Returns undefined for a compound name such as `os.path`. */
  readonly spellingOf: (word: number) => string | undefined;
  /** An upper bound on the number of entries in the count matrix of these words. */
  readonly maxCells: number;
}

/** Assigns corpus-wide numbers to the words of many partitions, and analyses each distinct word only once. */
export class Dictionary {
  /** The number of distinct words entered so far. */
  size: number = 0;
  readonly #words: WordTable = new WordTable();
  /** The number of occurrences of each word. */
  #totals: Uint32Array = new Uint32Array(0);
  #analysed: AnalysedWords | undefined;

  /**
   * Adds a partition's words, and rewrites its tokens in place to use the dictionary's word numbers. `words`
   * is the result of `take` on the partition's own `WordTable`.
   */
  enter(words: Uint8Array, tokens: Uint32Array): void {
    const numbers = this.#words.numberAll(words);
    if (this.#totals.length < this.#words.size) this.#totals = enlarged(this.#totals, 2 * this.#words.size);
    this.size += renumberTokens(tokens, numbers, this.#totals);
  }

  /** Removes all words, so that the dictionary can be reused. */
  clear(): this {
    this.size = 0;
    this.#words.take();
    this.#totals = new Uint32Array(0);
    this.#analysed?.clear();
    return this;
  }

  /**
   * Computes the terms of the words entered since the last analysis. Does nothing before `analyseAs` is
   * called.
   */
  catchUp(): void {
    this.#analysed?.catchUp(this.#words);
  }

  /** Computes the terms of all words under `analysis`. Earlier results are reused unless the analysis differs. */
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
    // Build a linked list for each term, of the words whose first (main) term it is.
    const firstWords = new Uint32Array(table.size);
    const nextWords = new Uint32Array(starts.length);
    let maxCells = 0;
    for (let word = 1; word + 1 < starts.length; word++) {
      if (totals[word] === 0) continue;
      maxCells += totals[word] * (starts[word + 1] - starts[word]);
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
        forms[word] = withForms(formBit(indexOfForm(entry, spellingOf(word) as string)));
    }
    const roles = new Uint8Array(analysed.roles);
    return {
      entries: { length: roles.length, at: entryOf },
      roles,
      starts,
      terms,
      forms,
      spellingOf,
      maxCells,
    };
  }
}

/**
 * Replaces the word number w in each token with `numbers[w]`, and adds each word's occurrences to `totals`.
 * Returns the number of words whose total was zero before.
 */
function renumberTokens(tokens: Uint32Array, numbers: Uint32Array, totals: Uint32Array): number {
  const uses = new Uint32Array(numbers.length);
  for (let at = 0; at < tokens.length; at++) {
    const word = tokens[at] >>> FLAG_BITS;
    tokens[at] += (numbers[word] - word) << FLAG_BITS;
    uses[word]++;
  }
  let newWords = 0;
  for (let word = 0; word < uses.length; word++) {
    if (uses[word] > 0 && totals[numbers[word]] === 0) newWords++;
    totals[numbers[word]] += uses[word];
  }
  return newWords;
}

/** The terms of the words analysed so far, in growable arrays with the same layout as in `WordTerms`. */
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
    this.roles.length = 0;
    this.terms.length = 0;
  }

  /** Analyses the words that have been added to `words` since the last call. */
  catchUp(words: WordTable): this {
    while (this.starts.length <= words.size) this.#add(words.word(this.starts.length - 1));
    return this;
  }

  #add(marked: string): void {
    const { analyser, roles } = this;
    for (const term of marked === "" ? [] : analyser.termsOf(marked)) {
      const number = this.table.numberOf(term);
      while (roles.length <= number)
        roles.push(roles.length < number ? NON_WORD : roleOf(term, analyser.language));
      this.terms.push(number);
    }
    this.starts.push(this.terms.length);
  }
}
