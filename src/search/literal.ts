// What a query demands of the text itself: phrases, exclusions, and the rare name that it may be.
// Postings narrow the candidates, and the stored text decides.
import { isStopTerm } from "../text/analyser.js";
import { isUnspaced } from "../text/characters.js";
import { passageText } from "../text/passages.js";
import type { QueryTerms } from "./query-terms.js";
import type { Snapshot } from "./snapshot.js";
import { type ParsedQuery, phraseMatcher } from "./syntax.js";

/** A name has at most this many words, unless it is typed without spaces. */
const NAME_WORDS = 3;
/** More rows than this are not read to see whether they hold it. Words that often meet are no name. */
const MOST_READ = { code: 200, words: 32 };

export interface Demands {
  /** Cheap, and may let a document through that `holds` then rejects. */
  readonly mayHold: (key: number) => boolean;
  readonly holds: (key: number) => boolean;
}

/** The documents that hold every term of a text; undefined if its terms cannot rule any out. */
function holdersOfAll({ reader }: Snapshot, text: string): Set<number> | undefined {
  let holders: Set<number> | undefined;
  for (const { term, word } of reader.analyser.tokens(text)) {
    if (isUnspaced(word) || isStopTerm(term)) continue;
    const id = reader.findTerm(term);
    const rows = id === undefined ? [] : reader.postings(id).indices;
    const earlier = holders;
    holders = new Set();
    for (const row of rows) if (earlier?.has(reader.owners[row]) ?? true) holders.add(reader.owners[row]);
  }
  return holders;
}

export function demandsOf(snapshot: Snapshot, { phrases, exclusions }: ParsedQuery): Demands | undefined {
  if (phrases.length + exclusions.length === 0) return undefined;
  const needed = phrases.flatMap((phrase) => holdersOfAll(snapshot, phrase) ?? []);
  // One excluded word rules out its other forms too. Anything longer is a phrase.
  const barred: Set<number>[] = [];
  const barredPhrases: ((text: string) => boolean)[] = [];
  for (const exclusion of exclusions) {
    const holders =
      snapshot.reader.analyser.tokens(exclusion).length === 1 ? holdersOfAll(snapshot, exclusion) : undefined;
    if (holders) barred.push(holders);
    else barredPhrases.push(phraseMatcher(exclusion));
  }
  const neededPhrases = phrases.map(phraseMatcher);
  return {
    mayHold: (key) =>
      needed.every((holders) => holders.has(key)) && !barred.some((holders) => holders.has(key)),
    holds: (key) => {
      if (neededPhrases.length + barredPhrases.length === 0) return true;
      const { title, text } = snapshot.reader.document(key);
      const occurs = (isIn: (text: string) => boolean): boolean => isIn(title) || isIn(text);
      return neededPhrases.every(occurs) && !barredPhrases.some(occurs);
    },
  };
}

/** If the query is just a name, a code or a number that few rows hold, those rows. */
export function holdersOfRareName(
  snapshot: Snapshot,
  text: string,
  { tokens, counts, unknown }: QueryTerms,
): number[] {
  const spaced = /\s/.test(text.trim());
  if (unknown.length > 0 || (spaced && tokens.length > NAME_WORDS)) return [];
  const { reader } = snapshot;
  const few = Math.min(100, Math.max(20, reader.state.liveRows / 100));
  const [rarest, ...others] = [...counts.keys()]
    .map((term) => reader.postings(term).indices)
    .sort((a, b) => a.length - b.length);
  const rows = others.reduce(intersect, rarest);
  if (rows.length > (spaced ? MOST_READ.words : MOST_READ.code)) return [];
  const plain = tokens.length === 1 && snapshot.term([...counts.keys()][0]).spellings.length === 1;
  const isIn = phraseMatcher(text);
  const verbatim = plain ? rows : rows.filter((row) => isIn(textOfRow(snapshot, row)));
  const holders = verbatim.length === 0 && tokens.length === 1 ? rows : verbatim;
  return holders.length <= few ? [...holders] : [];
}

function intersect(a: Uint32Array, b: Uint32Array): Uint32Array {
  let at = 0;
  return a.filter((row) => {
    while (at < b.length && b[at] < row) at++;
    return b[at] === row;
  });
}

function textOfRow({ reader }: Snapshot, row: number): string {
  const { owners } = reader;
  const { title, text } = reader.document(owners[row]);
  return passageText(title, text, reader.span(row), owners[row - 1] !== owners[row]);
}
