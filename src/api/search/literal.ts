// What a query demands of the text itself: phrases, exclusions, and the rare name that it may be.
// Postings narrow the candidates, and the stored text decides.
import { type ParsedQuery, phraseForm } from "../../query/syntax.js";
import { isStopTerm } from "../../text/analyser.js";
import { UNSPACED_LETTER } from "../../text/characters.js";
import { passageText } from "../../text/passages.js";
import type { Snapshot } from "../snapshot.js";
import type { QueryTerms } from "./query-terms.js";

/** A name has at most this many words, unless it is typed without spaces. */
const NAME_WORDS = 3;
/** More rows than this are not read to see whether they hold the name. */
const MOST_READ = 200;

export interface Demands {
  /** Cheap, and may let a document through that `holds` then rejects. */
  readonly mayHold: (key: number) => boolean;
  readonly holds: (key: number) => boolean;
}

/** The documents that hold every term of a text; undefined if its terms cannot rule any out. */
function holdersOfAll({ analyser, store, corpus }: Snapshot, text: string): Set<number> | undefined {
  let holders: Set<number> | undefined;
  for (const { term, word } of analyser.tokens(text)) {
    if (UNSPACED_LETTER.test(word) || isStopTerm(term)) continue;
    const id = store.terms.find(term);
    const rows = id === undefined ? [] : corpus.postings(id).indices;
    const earlier = holders;
    holders = new Set();
    for (const row of rows) if (earlier?.has(corpus.owners[row]) ?? true) holders.add(corpus.owners[row]);
  }
  return holders;
}

export function demandsOf(snapshot: Snapshot, { phrases, exclusions }: ParsedQuery): Demands | undefined {
  if (phrases.length + exclusions.length === 0) return undefined;
  const needed = phrases.flatMap((phrase) => holdersOfAll(snapshot, phrase) ?? []);
  // One excluded word rules out its other forms too. Anything longer is a phrase.
  const barred: Set<number>[] = [];
  const barredForms: string[] = [];
  for (const exclusion of exclusions) {
    const holders =
      snapshot.analyser.tokens(exclusion).length === 1 ? holdersOfAll(snapshot, exclusion) : undefined;
    if (holders) barred.push(holders);
    else barredForms.push(phraseForm(exclusion));
  }
  const neededForms = phrases.map(phraseForm);
  return {
    mayHold: (key) =>
      needed.every((holders) => holders.has(key)) && !barred.some((holders) => holders.has(key)),
    holds: (key) => {
      if (neededForms.length + barredForms.length === 0) return true;
      const { title, text } = snapshot.documents.get(key);
      const form = `${phraseForm(title)}\n${phraseForm(text)}`;
      return (
        neededForms.every((phrase) => form.includes(phrase)) &&
        !barredForms.some((phrase) => form.includes(phrase))
      );
    },
  };
}

/** If the query is just a name, a code or a number that few rows hold, those rows. */
export function holdersOfRareName(
  snapshot: Snapshot,
  text: string,
  { tokens, counts, unknown }: QueryTerms,
): number[] {
  if (unknown.length > 0 || (tokens.length > NAME_WORDS && /\s/.test(text.trim()))) return [];
  const { corpus } = snapshot;
  const few = Math.min(100, Math.max(20, corpus.liveRows / 100));
  const [rarest, ...others] = [...counts.keys()]
    .map((term) => corpus.postings(term).indices)
    .sort((a, b) => a.length - b.length);
  const rows = others.reduce(intersect, rarest);
  if (rows.length > MOST_READ) return [];
  const plain = tokens.length === 1 && snapshot.term([...counts.keys()][0]).spellings.length === 1;
  const form = phraseForm(text);
  const verbatim = plain ? rows : rows.filter((row) => phraseForm(textOfRow(snapshot, row)).includes(form));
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

function textOfRow({ corpus: { owners }, documents, store }: Snapshot, row: number): string {
  const { title, text } = documents.get(owners[row]);
  const [start, end] = new Uint32Array(store.spans.get(row));
  return passageText(title, text, [start, end], owners[row - 1] !== owners[row]);
}
