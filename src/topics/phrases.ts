// The pairs of words that a topic's documents use as one name, such as "health care".
import type { Snapshot } from "../corpus/snapshot.js";
import { ownText } from "../model/reader.js";
import { isReadable } from "../terms/term.js";
import { isUnspaced } from "../text/characters.js";
import { isStopTerm } from "../text/marks.js";
import { Splitter } from "../text/splitter.js";
import { describingWeights } from "./terms.js";

/** So many of the topic's documents are read, and so much of each. */
const SAMPLE = 150;
const CHARACTERS = 6000;
/** A pair is a phrase if this many documents have it, and they are this share of those that have one of its words. */
const LEAST_DOCUMENTS = 3;
const LEAST_SHARE = 0.5;
/** They must also be this share of those that have the other, if that one is among the topic's words too. */
const LEAST_OTHER_SHARE = 0.3;

/** Beyond those, it must occur this many times as often as chance would put its words side by side. */
const OVER_CHANCE = 4;

export interface Phrase {
  /** In its commonest spelling. */
  readonly text: string;
  readonly stems: readonly [number, number];
  /** Those of the two that mostly stand in it, so that it can take their place in a label. */
  readonly replaces: readonly number[];
}

/** What one topic's sample shows of a term. */
interface Use {
  readonly term: string;
  occurrences: number;
  /** For one of the topic's words, the documents that hold it, and the latest of them. */
  holders?: number;
  latest?: number;
}

interface Pair {
  readonly uses: readonly [Use, Use];
  /** One for each document that has it. */
  readonly spellings: string[];
  latest: number;
}

/** Returns a function that finds, in some documents, the phrases that hold one of some terms: the commonest first. */
export function phraseSeeker(
  snapshot: Snapshot,
): (documents: readonly number[], stems: readonly number[]) => Phrase[] {
  const { reader, wholeDocuments } = snapshot;
  const uses = new Map<string, Use>();
  const words = new Map<string, { readonly word: string; readonly use: Use }>();
  const useOf = (term: string): Use =>
    uses.get(term) ??
    (uses.set(term, { term, occurrences: 0, holders: undefined, latest: undefined }).get(term) as Use);
  const analysed = (typed: string): { word: string; use: Use } => {
    let known = words.get(typed);
    if (!known) {
      const { word, term } = reader.analyser.analyse(typed);
      words.set(typed, (known = { word, use: useOf(term) }));
    }
    return known;
  };
  return (documents, stems) => {
    for (const use of uses.values()) {
      use.occurrences = 0;
      use.holders = use.latest = undefined;
    }
    for (const stem of stems) useOf(snapshot.term(stem).term).holders = 0;
    const pairs = new Map<string, Pair>();
    const taken = Math.min(SAMPLE, documents.length);
    let total = 0;
    for (let i = 0; i < taken; i++) {
      const document = documents[Math.floor((i * documents.length) / taken)];
      const { title, text: body } = reader.document(reader.owners[wholeDocuments.firstRows[document]]);
      const text = `${title}.\n${ownText(reader, body.slice(0, CHARACTERS))}`;
      let first: ReturnType<typeof analysed> | undefined = undefined;
      let end: number = 0;
      for (const splitter = new Splitter(text); splitter.next(); end = splitter.end, total++) {
        const second = analysed(text.slice(splitter.start, splitter.end));
        const { use } = second;
        use.occurrences++;
        if (use.holders !== undefined && use.latest !== i) {
          use.holders = use.holders + 1;
          use.latest = i;
        }
        if (first && (first.use.holders ?? use.holders) !== undefined) {
          const gap = text.slice(end, splitter.start).replace(/^\n$/, " ");
          const isJoined = gap === " " || gap === "-" || (gap === "" && isUnspaced(first.word));
          if (isJoined) notePair(pairs, [first.use, use], first.word + gap + second.word, i);
        }
        first = second;
      }
    }
    return phrasesAmong(snapshot, [...pairs.values()], total);
  };
}

function notePair(pairs: Map<string, Pair>, uses: [Use, Use], spelt: string, document: number): void {
  const [{ term: first }, { term: second }] = uses;
  if (first === second || isStopTerm(first) || isStopTerm(second)) return;
  const key = `${first}\t${second}`;
  const pair = pairs.get(key);
  if (!pair) pairs.set(key, { uses, spellings: [spelt], latest: document });
  else if (pair.latest !== document) {
    pair.latest = document;
    pair.spellings.push(spelt);
  }
}

/** `total` is the number of words in the sample. */
function phrasesAmong(snapshot: Snapshot, pairs: readonly Pair[], total: number): Phrase[] {
  const { reader } = snapshot;
  const describing = describingWeights(snapshot);
  // A word belongs to its commonest phrase only: "diastolic blood" is a piece of "blood pressure".
  const claimed = new Set<Use>();
  const isFirstClaim = ({ uses }: Pair): boolean =>
    uses.filter((use) => claimed.size < claimed.add(use).size).length === 2;
  return pairs
    .filter(({ uses, spellings: { length } }) => {
      if (length < LEAST_DOCUMENTS) return false;
      const shares = uses.flatMap(({ holders }) => (holders === undefined ? [] : length / holders));
      const chance = (uses[0].occurrences * uses[1].occurrences) / total;
      return (
        length >= LEAST_DOCUMENTS + Math.floor(OVER_CHANCE * chance + 0.5) &&
        Math.max(...shares) >= LEAST_SHARE &&
        Math.min(...shares) >= LEAST_OTHER_SHARE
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
        (_, i) => spellings.length >= LEAST_SHARE * (uses[i].holders ?? Infinity),
      );
      return isUsable(first) && isUsable(second) ? [{ text, stems: [first, second], replaces }] : [];
    });
}
