// Chooses the words and phrases that label each topic, so that the label is true of the topic's documents. If
// m of those documents contain a word, and df documents of all topics do, the word scores
//
//   m · (m / df)^0.8
//
// The first five words are chosen greedily, favouring documents that contain no earlier word. The remaining
// words need not cover many documents, so they are chosen by m · (m / df), which favours words specific to
// the topic.
import type { Snapshot } from "../corpus/snapshot.js";
import { topScores } from "../corpus/top-k.js";
import type { JobOptions } from "../progress.js";
import { COUNT } from "../terms/cell.js";
import { isReadable, wordOf } from "../terms/term.js";
import type { DocumentTopics } from "./document-topics.js";
import { type Phrase, phraseFinder } from "./phrases.js";
import { describingWeights } from "./terms.js";

/** The exponent of m / df in a label word's score, where m of the df documents with the word are in the topic. */
const SPECIFICITY = 0.8;
/**
 * The weights to try, in order, for a document that contains an earlier word of the label, when the next word
 * is scored. A lower weight favours words from other documents, and is tried only until `TARGET_COVERAGE` is
 * met.
 */
const COVERED_WEIGHTS = [0.4, 0.2, 0];
/** A label is good enough once this share of the topic's documents contain one of its first five words. */
const TARGET_COVERAGE = 0.55;
/** A label's coverage is the share of the topic's documents with any of this number of its first words. */
const COVERAGE_WORDS = 5;
/** The number of a label's leading words from which its coherence (mean NPMI) is computed. */
const COHERENCE_WORDS = 10;
/** The number of candidate words considered for a label, in addition to twice the label's length. */
const SPARE_WORDS = 40;

/** A word or phrase that describes a topic, with its weight. */
export interface WeightedTerm {
  /** The word or two-word phrase, in its commonest spelling. */
  readonly term: string;
  /**
   * How strongly the term characterises the topic. A topic's weights are from 0 to 1, and never rise along
   * its list. For a singular vector, the weight is the term's entry in the vector, and can be negative.
   */
  readonly weight: number;
}

export interface Label {
  /** The label's words and two-word phrases, best first. */
  readonly terms: WeightedTerm[];
  /** The term ids of the label's words, in order. A phrase contributes two ids. */
  readonly stems: number[];
  readonly coverage: number;
  readonly coherence: number;
}

interface Word {
  readonly stem: number;
  readonly text: string;
  readonly score: number;
  /** The score m² / df (see `SPECIFICITY`), by which a label's words after the first five are chosen. */
  readonly specificScore: number;
  /** The numbers of the topic's documents that contain the word, in ascending order. */
  readonly topicDocuments: readonly number[];
}

/** Returns a label for each topic. A label has at least `length` terms, if the topic has enough words. */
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
  // The documents that contain a term are cached, because many topics have the same common words as
  // candidates.
  const documentCache = new Map<number, number[]>();
  const documentsWith = (stem: number): number[] => {
    if (documentCache.has(stem)) return documentCache.get(stem) as number[];
    const { indices, counts } = reader.postings(stem);
    const containing = [] as number[];
    for (let at = 0, latest = -1; at < indices.length; at++) {
      const document = wholeDocuments.ofRow[indices[at]];
      if (document !== latest && counts[at] & COUNT && strongest[document] >= 0) {
        latest = document;
        containing.push(document);
      }
    }
    documentCache.set(stem, containing);
    return containing;
  };

  const findPhrases = phraseFinder(snapshot);
  return members.map((documents, topic) => {
    onProgress?.({ phase: "labelling", done: topic, total: members.length });
    const inTopic = frequencies(documents);
    const scores = inTopic.map((m, stem) =>
      m > 0 && describing[stem] > 0 ? m * (m / overall[stem]) ** SPECIFICITY : 0,
    );
    const total = scores.reduce((sum, score) => sum + score, 0);
    const wordFor = (stem: number): Word => ({
      stem,
      text: wordOf(snapshot.term(stem)),
      score: scores[stem],
      specificScore: inTopic[stem] ** 2 / overall[stem],
      topicDocuments: documentsWith(stem).filter((document) => strongest[document] === topic),
    });
    const words = topScores(scores, 2 * length + SPARE_WORDS, 0)
      .filter(({ index }) => isReadable(snapshot.term(index)))
      .map(({ index }) => wordFor(index));
    const phrases = findPhrases(
      documents,
      words.map(({ stem }) => stem),
    );
    const coverageOf = (choices: readonly Choice[]): number => {
      const first = choices.flatMap(({ parts }) => parts).slice(0, COVERAGE_WORDS);
      return new Set(first.flatMap(({ topicDocuments }) => topicDocuments)).size / (documents.length || 1);
    };
    let chosen: Choice[] = [];
    for (const coveredWeight of COVERED_WEIGHTS) {
      const next = choose(words, phrases, wordFor, {
        length: Math.max(length, COHERENCE_WORDS),
        coveredWeight,
      });
      if (chosen.length === 0 || coverageOf(next) > coverageOf(chosen)) chosen = next;
      if (coverageOf(chosen) >= TARGET_COVERAGE) break;
    }
    const all = chosen.flatMap(({ parts }) => parts);
    let weight = Infinity;
    return {
      // The greedy choice can put a word ahead of one with a higher score. Each weight is capped at the
      // previous one, so that the weights never rise along the label.
      terms: chosen.map(({ text, score }) => {
        weight = Math.min(weight, score / total);
        return { term: text, weight };
      }),
      stems: all.map(({ stem }) => stem),
      coverage: coverageOf(chosen),
      coherence: meanNpmi(
        all.slice(0, COHERENCE_WORDS).map(({ stem }) => documentsWith(stem)),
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

/**
 * Greedily chooses up to `length` words for a label, and replaces a word by a phrase that it mostly occurs
 * in. No word appears twice, whether alone or in a phrase.
 */
function choose(
  words: readonly Word[],
  phrases: readonly Phrase[],
  wordFor: (stem: number) => Word,
  { length, coveredWeight }: { length: number; coveredWeight: number },
): Choice[] {
  const chosen: Choice[] = [];
  const used: Word[] = [];
  const covered: Set<number> = new Set();
  const isUnused = (word: Word): boolean => !used.some((other) => isSameWord(word, other));
  for (let left = [...words]; chosen.length < length && left.length > 0; left = left.filter(isUnused)) {
    const gain = ({ score, topicDocuments }: Word): number =>
      score *
      (1 -
        ((1 - coveredWeight) * topicDocuments.filter((document) => covered.has(document)).length) /
          topicDocuments.length);
    const gains =
      used.length < COVERAGE_WORDS ? left.map(gain) : left.map(({ specificScore }) => specificScore);
    const best = left[gains.indexOf(Math.max(...gains))];
    const phrase = phrases
      .filter(({ replaces }) => replaces.includes(best.stem))
      .map(({ text, stems }) => ({ text, parts: stems.map(wordFor) }))
      .find(({ parts }) => parts.every((part) => isUnused(part) && part.score > 0));
    const { text, parts } = phrase ?? { text: best.text, parts: [best] };
    chosen.push({ text, parts, score: best.score });
    used.push(...parts);
    for (const { topicDocuments } of parts) for (const document of topicDocuments) covered.add(document);
  }
  return chosen;
}

/**
 * Returns true if two words have the same stem, or are variants that the stemmer missed (Iraq and Iraqi) and
 * occur mostly in the same documents.
 */
function isSameWord(a: Word, b: Word): boolean {
  if (a.stem === b.stem) return true;
  const [short, long] = a.text.length <= b.text.length ? [a.text, b.text] : [b.text, a.text];
  if (short.length < 4 || long.length > short.length + 3 || !long.startsWith(short.replace(/s$/, "")))
    return false;
  return (
    2 * intersectionSize(a.topicDocuments, b.topicDocuments) >
    Math.min(a.topicDocuments.length, b.topicDocuments.length)
  );
}

/** Returns the number of entries that two ascending lists have in common. */
function intersectionSize(a: readonly number[], b: readonly number[]): number {
  let count = 0;
  for (let i = 0, j = 0; i < a.length; i++) {
    while (j < b.length && b[j] < a[i]) j++;
    if (b[j] === a[i]) count++;
  }
  return count;
}

/**
 * Returns the mean normalised pointwise mutual information (NPMI) over all pairs of words, given the list of
 * documents that contain each word. NPMI is ln(p(a, b) / (p(a) · p(b))) / −ln p(a, b), or −1 if the two words
 * never occur together.
 */
function meanNpmi(documentLists: readonly number[][], documents: number): number {
  const values = documentLists.flatMap((a, i) =>
    documentLists.slice(0, i).map((b) => {
      const both = intersectionSize(a, b) / documents;
      if (both === 0 || both === 1) return 2 * both - 1;
      return Math.log((both * documents * documents) / (a.length * b.length)) / -Math.log(both);
    }),
  );
  return values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length);
}
