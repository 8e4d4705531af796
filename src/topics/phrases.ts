// The pairs of words that a topic's documents use as one name, such as "health care".
import { ownText } from "../model/reader.js";
import type { Snapshot } from "../search/snapshot.js";
import { isReadable } from "../terms/term.js";
import type { Token } from "../text/analyser.js";
import { isUnspaced } from "../text/characters.js";
import { isStopTerm } from "../text/marks.js";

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

/** The phrases that hold one of these terms, the commonest first. */
export function findPhrases(
  snapshot: Snapshot,
  documents: readonly number[],
  stems: readonly number[],
): Phrase[] {
  const { reader, wholeDocuments } = snapshot;
  const holders = new Map(stems.map((stem) => [snapshot.term(stem).term, 0]));
  const pairs = new Map<string, { terms: [string, string]; spellings: string[] }>();
  const known = snapshot.remember("tokens", () => new Map<string, Pick<Token, "word" | "term">>());
  const occurrences = new Map<string, number>();
  let total = 0;
  const taken = Math.min(SAMPLE, documents.length);
  for (let i = 0; i < taken; i++) {
    const document = documents[Math.floor((i * documents.length) / taken)];
    const { title, text: body } = reader.document(reader.owners[wholeDocuments.firstRows[document]]);
    const text = `${title}.\n${ownText(reader, body.slice(0, CHARACTERS))}`;
    const tokens = reader.analyser.tokens(text, known);
    const met = new Set<string>();
    const isNew = (key: string): boolean => met.size < met.add(key).size;
    total += tokens.length;
    tokens.forEach((second, at) => {
      occurrences.set(second.term, (occurrences.get(second.term) ?? 0) + 1);
      const count = holders.get(second.term);
      if (count !== undefined && isNew(second.term)) holders.set(second.term, count + 1);
      const first = tokens[at - 1];
      if (at === 0 || (count === undefined && !holders.has(first.term)) || first.term === second.term) return;
      const gap = text.slice(first.end, second.start).replace(/^\n$/, " ");
      const isJoined = gap === " " || gap === "-" || (first.end === second.start && isUnspaced(first.word));
      const key = `${first.term}\t${second.term}`;
      if (!isJoined || isStopTerm(first.term) || isStopTerm(second.term) || !isNew(key)) return;
      const spelt = first.word + gap + second.word;
      if (!pairs.get(key)?.spellings.push(spelt))
        pairs.set(key, { terms: [first.term, second.term], spellings: [spelt] });
    });
  }

  // A word belongs to its commonest phrase only: "diastolic blood" is a piece of "blood pressure".
  const claimed = new Set<string>();
  const isFirstClaim = ({ terms }: { terms: readonly string[] }): boolean =>
    terms.filter((term) => claimed.size < claimed.add(term).size).length === 2;
  return [...pairs.values()]
    .filter(({ terms, spellings: { length } }) => {
      const shares = terms.flatMap((term) =>
        holders.has(term) ? length / (holders.get(term) as number) : [],
      );
      const chance = terms.reduce((product, term) => product * (occurrences.get(term) as number), 1 / total);
      return (
        length >= LEAST_DOCUMENTS + Math.floor(OVER_CHANCE * chance + 0.5) &&
        Math.max(...shares) >= LEAST_SHARE &&
        Math.min(...shares) >= LEAST_OTHER_SHARE
      );
    })
    .sort((a, b) => b.spellings.length - a.spellings.length)
    .filter(isFirstClaim)
    .flatMap(({ terms, spellings }): Phrase[] => {
      const [first, second] = terms.map((term) => reader.findTerm(term) ?? Infinity);
      const isUsable = (stem: number): boolean => stem < reader.modelTerms && isReadable(snapshot.term(stem));
      const uses = (spelt: string): number => spellings.filter((other) => other === spelt).length;
      const [text] = [...new Set(spellings)].sort((a, b) => uses(b) - uses(a));
      const replaces = [first, second].filter(
        (_, i) => spellings.length >= LEAST_SHARE * (holders.get(terms[i]) ?? Infinity),
      );
      return isUsable(first) && isUsable(second) ? [{ text, stems: [first, second], replaces }] : [];
    });
}
