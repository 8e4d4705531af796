// Finds collocations for topic labels: pairs of adjacent words that a topic's documents use as one name, such
// as "health care".
import type { Snapshot } from "../corpus/snapshot.js";
import { stripBoilerplate } from "../model/reader.js";
import { isReadable } from "../terms/term.js";
import { isUnspaced } from "../text/characters.js";
import { isStopTerm } from "../text/marks.js";
import { Splitter } from "../text/splitter.js";
import { describingWeights } from "./terms.js";

/** The maximum number of a topic's documents that are read to find its phrases. */
const SAMPLE_DOCUMENTS = 150;
/** The number of characters that are read from the start of each sampled document. */
const SAMPLE_CHARACTERS = 6000;
/** A pair of words is a phrase only if at least this number of sampled documents contain it. */
const MIN_DOCUMENTS = 3;
/**
 * A phrase can replace a word in a label if it occurs in at least this share of the sampled documents that
 * contain the word. A pair that can replace neither of its words is not a phrase.
 */
const MIN_SHARE = 0.5;
/**
 * If both words of a phrase are candidates for the label, the phrase must occur in this share of the sampled
 * documents that contain the commoner word, besides meeting `MIN_SHARE` for the rarer.
 */
const MIN_OTHER_SHARE = 0.3;

/**
 * A phrase must occur in `MIN_DOCUMENTS` documents plus this multiple of the number of times that chance
 * would put its words side by side.
 */
const OVER_CHANCE = 4;

export interface Phrase {
  /** The phrase in its commonest spelling. */
  readonly text: string;
  readonly stems: readonly [number, number];
  /** The term ids of the words that the phrase can replace in a label, because they occur mostly within it. */
  readonly replaces: readonly number[];
}

/** The statistics of one term in the sample of one topic's documents. */
interface TermStats {
  readonly term: string;
  occurrences: number;
  /**
   * The number of sampled documents that contain the term. It is counted only for the label's candidate
   * words.
   */
  documentFrequency?: number;
  /** The position in the sample of the last document that added to `documentFrequency`. */
  lastDocument?: number;
}

interface Pair {
  readonly uses: readonly [TermStats, TermStats];
  /** The pair's spelling in each sampled document that contains it, so the length is its document frequency. */
  readonly spellings: string[];
  lastDocument: number;
}

/**
 * Returns a function that samples `documents` and finds the phrases that contain one of the terms `stems`,
 * commonest first.
 */
export function phraseFinder(
  snapshot: Snapshot,
): (documents: readonly number[], stems: readonly number[]) => Phrase[] {
  const { reader, wholeDocuments } = snapshot;
  const uses = new Map<string, TermStats>();
  const words = new Map<string, { readonly word: string; readonly use: TermStats }>();
  const statsOf = (term: string): TermStats => {
    let use = uses.get(term);
    if (!use) {
      use = { term, occurrences: 0, documentFrequency: undefined, lastDocument: undefined };
      uses.set(term, use);
    }
    return use;
  };
  const analysed = (typed: string): { word: string; use: TermStats } => {
    let known = words.get(typed);
    if (!known) {
      const { word, term } = reader.analyser.analyse(typed);
      known = { word, use: statsOf(term) };
      words.set(typed, known);
    }
    return known;
  };
  return (documents, stems) => {
    for (const use of uses.values()) {
      use.occurrences = 0;
      use.documentFrequency = use.lastDocument = undefined;
    }
    for (const stem of stems) statsOf(snapshot.term(stem).term).documentFrequency = 0;
    const pairs = new Map<string, Pair>();
    const taken = Math.min(SAMPLE_DOCUMENTS, documents.length);
    let total = 0;
    for (let i = 0; i < taken; i++) {
      const document = documents[Math.floor((i * documents.length) / taken)];
      const { title, text: body } = reader.document(reader.owners[wholeDocuments.firstRows[document]]);
      const text = `${title}.\n${stripBoilerplate(reader, body.slice(0, SAMPLE_CHARACTERS))}`;
      let first: ReturnType<typeof analysed> | undefined = undefined;
      let end: number = 0;
      for (const splitter = new Splitter(text); splitter.next(); end = splitter.end, total++) {
        const second = analysed(text.slice(splitter.start, splitter.end));
        const { use } = second;
        use.occurrences++;
        if (use.documentFrequency !== undefined && use.lastDocument !== i) {
          use.documentFrequency = use.documentFrequency + 1;
          use.lastDocument = i;
        }
        if (first && (first.use.documentFrequency ?? use.documentFrequency) !== undefined) {
          const gap = text.slice(end, splitter.start).replace(/^\n$/, " ");
          const isJoined = gap === " " || gap === "-" || (gap === "" && isUnspaced(first.word));
          if (isJoined) countPair(pairs, [first.use, use], first.word + gap + second.word, i);
        }
        first = second;
      }
    }
    return phrasesAmong(snapshot, [...pairs.values()], total);
  };
}

function countPair(
  pairs: Map<string, Pair>,
  uses: [TermStats, TermStats],
  spelt: string,
  document: number,
): void {
  const [{ term: first }, { term: second }] = uses;
  if (first === second || isStopTerm(first) || isStopTerm(second)) return;
  const key = `${first}\t${second}`;
  const pair = pairs.get(key);
  if (!pair) pairs.set(key, { uses, spellings: [spelt], lastDocument: document });
  else if (pair.lastDocument !== document) {
    pair.lastDocument = document;
    pair.spellings.push(spelt);
  }
}

/** Returns the pairs of words that qualify as phrases. `total` is the number of words in the sample. */
function phrasesAmong(snapshot: Snapshot, pairs: readonly Pair[], total: number): Phrase[] {
  const { reader } = snapshot;
  const describing = describingWeights(snapshot);
  // A word may belong only to its commonest phrase. This rejects "diastolic blood", which is a fragment of
  // "diastolic blood pressure", in favour of "blood pressure".
  const claimed = new Set<TermStats>();
  const isFirstClaim = ({ uses }: Pair): boolean => {
    const isFirst = uses.every((use) => !claimed.has(use));
    for (const use of uses) claimed.add(use);
    return isFirst;
  };
  return pairs
    .filter(({ uses, spellings: { length } }) => {
      if (length < MIN_DOCUMENTS) return false;
      const shares = uses.flatMap(({ documentFrequency }) =>
        documentFrequency === undefined ? [] : length / documentFrequency,
      );
      const chance = (uses[0].occurrences * uses[1].occurrences) / total;
      return (
        length >= MIN_DOCUMENTS + Math.floor(OVER_CHANCE * chance + 0.5) &&
        Math.max(...shares) >= MIN_SHARE &&
        Math.min(...shares) >= MIN_OTHER_SHARE
      );
    })
    .sort((a, b) => b.spellings.length - a.spellings.length)
    .filter(isFirstClaim)
    .flatMap(({ uses, spellings }): Phrase[] => {
      const [first, second] = uses.map(({ term }) => reader.findTerm(term) ?? Infinity);
      const isUsable = (stem: number): boolean => describing[stem] > 0 && isReadable(snapshot.term(stem));
      const times = (spelt: string): number => spellings.filter((other) => other === spelt).length;
      const [text] = [...new Set(spellings)].sort((a, b) => times(b) - times(a));
      const replaces = [first, second].filter(
        (_, i) => spellings.length >= MIN_SHARE * (uses[i].documentFrequency ?? Infinity),
      );
      return isUsable(first) && isUsable(second) ? [{ text, stems: [first, second], replaces }] : [];
    });
}
