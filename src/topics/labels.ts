// A topic's label must be true of its documents. With m of them holding a word, of df in all, the word scores
//
//   m · (m / df)^0.8
//
// and the first few words are chosen one by one, with a lean toward the documents that no earlier one describes. The
// rest need not describe many, and are chosen by m · (m / df), for what is particular to the topic.
import type { Snapshot } from "../corpus/snapshot.js";
import { topScores } from "../corpus/top-k.js";
import type { JobOptions } from "../progress.js";
import { COUNT } from "../terms/cell.js";
import { isReadable, wordOf } from "../terms/term.js";
import type { DocumentTopics } from "./document-topics.js";
import { type Phrase, phraseSeeker } from "./phrases.js";
import { describingWeights } from "./terms.js";

const SPECIFICITY = 0.8;
/** What a word still scores for the documents that an earlier word describes. It falls until the label covers most. */
const REPEATED = [0.4, 0.2, 0];
const MOST_DOCUMENTS = 0.55;
/** Coverage looks at this many of the label's words, and coherence at this many. */
const COVERING_WORDS = 5;
const COHERING_WORDS = 10;
/** The words that are considered, beyond those that are needed. */
const SPARE_WORDS = 40;

export interface WeightedTerm {
  readonly term: string;
  readonly weight: number;
}

export interface Label {
  /** Words and phrases. */
  readonly terms: WeightedTerm[];
  /** The terms of all their words, in order. */
  readonly stems: number[];
  readonly coverage: number;
  readonly coherence: number;
}

interface Word {
  readonly stem: number;
  readonly text: string;
  readonly score: number;
  readonly particular: number;
  /** The topic's documents that hold it. */
  readonly holders: readonly number[];
}

/** Labels of at least `length` terms, where a topic has so many. */
export function labelTopics(
  snapshot: Snapshot,
  { members, strongest }: DocumentTopics,
  length: number,
  { onProgress }: JobOptions,
): Label[] {
  const { reader, wholeDocuments } = snapshot;
  const { rowStarts, columnIndices, values } = wholeDocuments.allCounts();
  const describing = describingWeights(snapshot);
  const frequencies = (documents: readonly number[]): Float32Array => {
    const counts = new Float32Array(describing.length);
    for (const document of documents) {
      for (let at = rowStarts[document]; at < rowStarts[document + 1]; at++)
        if (columnIndices[at] < counts.length && values[at] & COUNT) counts[columnIndices[at]]++;
    }
    return counts;
  };
  const assigned = members.flat();
  const overall = frequencies(assigned);
  // Many topics have the same common words among their candidates.
  const known = new Map<number, number[]>();
  const holdersOf = (stem: number): number[] => {
    if (known.has(stem)) return known.get(stem) as number[];
    const { indices, counts } = reader.postings(stem);
    const holders = [] as number[];
    for (let at = 0, latest = -1; at < indices.length; at++) {
      const document = wholeDocuments.ofRow[indices[at]];
      if (document !== latest && counts[at] & COUNT && strongest[document] >= 0)
        holders.push((latest = document));
    }
    known.set(stem, holders);
    return holders;
  };

  const findPhrases = phraseSeeker(snapshot);
  return members.map((documents, topic) => {
    onProgress?.({ phase: "labelling", done: topic, total: members.length });
    const held = frequencies(documents);
    const scores = held.map((m, stem) =>
      m > 0 && describing[stem] > 0 ? m * (m / overall[stem]) ** SPECIFICITY : 0,
    );
    const total = scores.reduce((sum, score) => sum + score, 0);
    const wordFor = (stem: number): Word => ({
      stem,
      text: wordOf(snapshot.term(stem)),
      score: scores[stem],
      particular: held[stem] ** 2 / overall[stem],
      holders: holdersOf(stem).filter((document) => strongest[document] === topic),
    });
    const words = topScores(scores, 2 * length + SPARE_WORDS, 0)
      .filter(({ index }) => isReadable(snapshot.term(index)))
      .map(({ index }) => wordFor(index));
    const phrases = findPhrases(
      documents,
      words.map(({ stem }) => stem),
    );
    const coverageOf = (choices: readonly Choice[]): number => {
      const first = choices.flatMap(({ parts }) => parts).slice(0, COVERING_WORDS);
      return new Set(first.flatMap(({ holders }) => holders)).size / (documents.length || 1);
    };
    let chosen: Choice[] = [];
    for (const repeated of REPEATED) {
      const next = choose(words, phrases, wordFor, { length: Math.max(length, COHERING_WORDS), repeated });
      if (chosen.length === 0 || coverageOf(next) > coverageOf(chosen)) chosen = next;
      if (coverageOf(chosen) >= MOST_DOCUMENTS) break;
    }
    const all = chosen.flatMap(({ parts }) => parts);
    let weight = Infinity;
    return {
      // A word may have been chosen ahead of one that scores more, but the weights must fall.
      terms: chosen.map(({ text, score }) => ({
        term: text,
        weight: (weight = Math.min(weight, score / total)),
      })),
      stems: all.map(({ stem }) => stem),
      coverage: coverageOf(chosen),
      coherence: meanNpmi(
        all.slice(0, COHERING_WORDS).map(({ stem }) => holdersOf(stem)),
        assigned.length,
      ),
    };
  });
}

interface Choice {
  readonly text: string;
  readonly score: number;
  readonly parts: readonly Word[];
}

/** No word comes twice, by itself or in a phrase. */
function choose(
  words: readonly Word[],
  phrases: readonly Phrase[],
  wordFor: (stem: number) => Word,
  { length, repeated }: { length: number; repeated: number },
): Choice[] {
  const chosen: Choice[] = [];
  const used: Word[] = [];
  const covered: Set<number> = new Set();
  const isFree = (word: Word): boolean => !used.some((other) => repeats(word, other));
  for (let left = [...words]; chosen.length < length && left.length > 0; left = left.filter(isFree)) {
    const gain = ({ score, holders }: Word): number =>
      score *
      (1 - ((1 - repeated) * holders.filter((document) => covered.has(document)).length) / holders.length);
    const gains = used.length < COVERING_WORDS ? left.map(gain) : left.map(({ particular }) => particular);
    const best = left[gains.indexOf(Math.max(...gains))];
    const phrase = phrases
      .filter(({ replaces }) => replaces.includes(best.stem))
      .map(({ text, stems }) => ({ text, parts: stems.map(wordFor) }))
      .find(({ parts }) => parts.every((part) => isFree(part) && part.score > 0));
    const { text, parts } = phrase ?? { text: best.text, parts: [best] };
    chosen.push({ text, parts, score: best.score });
    used.push(...parts);
    for (const { holders } of parts) for (const document of holders) covered.add(document);
  }
  return chosen;
}

/** The same word; or one that the stemmer has not joined to it, as with Iraq and Iraqi, in mostly the same documents. */
function repeats(a: Word, b: Word): boolean {
  if (a.stem === b.stem) return true;
  const [short, long] = a.text.length <= b.text.length ? [a.text, b.text] : [b.text, a.text];
  if (short.length < 4 || long.length > short.length + 3 || !long.startsWith(short.replace(/s$/, "")))
    return false;
  return 2 * shared(a.holders, b.holders) > Math.min(a.holders.length, b.holders.length);
}

/** How many entries two ascending lists have in common. */
function shared(a: readonly number[], b: readonly number[]): number {
  let count = 0;
  for (let i = 0, j = 0; i < a.length; i++) {
    while (j < b.length && b[j] < a[i]) j++;
    if (b[j] === a[i]) count++;
  }
  return count;
}

/** The mean over pairs of words of  ln(p(a, b) / (p(a) · p(b))) / −ln p(a, b),  which is −1 if they never meet. */
function meanNpmi(holders: readonly number[][], documents: number): number {
  const values = holders.flatMap((a, i) =>
    holders.slice(0, i).map((b) => {
      const both = shared(a, b) / documents;
      if (both === 0 || both === 1) return 2 * both - 1;
      return Math.log((both * documents * documents) / (a.length * b.length)) / -Math.log(both);
    }),
  );
  return values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length);
}
