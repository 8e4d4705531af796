// Encodes a term's vocabulary entry for storage: in full as a line of JSON, or as its counts alone.
import { countSpelling, formsOf, type BorrowedTerm, NO_SPELLINGS, type TermEntry } from "../terms/term.js";

/**
 * A term's entry as it is stored in JSON, or null as the tombstone of a deleted term. `spellings` is a bare
 * count if the term is its own only spelling, as most terms are, and is absent if the term has no spellings.
 */
type StoredTerm =
  | [
      term: string,
      documentFrequency: number,
      spellings?: TermEntry["spellings"] | number,
      forms?: string[] | null,
      borrowed?: BorrowedTerm,
    ]
  | null;

function pack(entry: TermEntry | undefined): StoredTerm {
  if (!entry) return null;
  const { term, documentFrequency, spellings, forms, borrowed } = entry;
  if (borrowed) return [term, documentFrequency, spellings, forms ?? null, borrowed];
  if (forms) return [term, documentFrequency, spellings, forms];
  if (spellings.length === 0) return [term, documentFrequency];
  return [
    term,
    documentFrequency,
    spellings.length === 1 && spellings[0][0] === term ? spellings[0][1] : spellings,
  ];
}

function unpack(stored: StoredTerm): TermEntry | undefined {
  if (!stored) return undefined;
  const [term, documentFrequency, spellings = [], forms, borrowed] = stored;
  return {
    term,
    documentFrequency,
    spellings: typeof spellings === "number" ? [[term, spellings]] : spellings,
    forms: forms ?? undefined,
    borrowed,
  };
}

/**
 * Replaces each form (a spelling without accents) that the term no longer has with "", so that the other
 * forms keep their positions. The explicit list of forms is dropped if it can be derived from the spellings.
 */
export function pruneForms(entry: TermEntry): void {
  const earlier = formsOf(entry);
  entry.forms = undefined;
  const live = formsOf(entry);
  const isSame = earlier.length === live.length && earlier.every((form, position) => form === live[position]);
  if (!isSame) entry.forms = earlier.map((form) => (live.includes(form) ? form : ""));
}

export const encodeEntry = (entry: TermEntry | undefined): string => JSON.stringify(pack(entry));
export const decodeEntry = (line: string): TermEntry | undefined => unpack(JSON.parse(line) as StoredTerm);

/**
 * Joins encoded term entries into a block. The block is a JSON array with one entry per line, so that an
 * entry can be read or replaced without parsing the others.
 */
export const joinEntries = (lines: readonly string[]): Buffer => Buffer.from(`[\n${lines.join(",\n")}]`);

export function splitEntries(block: Buffer): string[] {
  const text = block.toString();
  if (text[1] === "\n") return text.slice(2, -1).split(",\n");
  // A block in file format 2 has no line breaks, so it must be parsed as a whole.
  return (JSON.parse(text) as StoredTerm[]).map((stored) => JSON.stringify(stored));
}

/** A term's document frequency, followed by the count of each of its spellings in alphabetical order. */
export type TermCounts = [documentFrequency: number, ...spellingCounts: number[]];

const alphabetical = ({ spellings }: TermEntry): TermEntry["spellings"] =>
  spellings.length < 2 ? spellings : spellings.toSorted(([a], [b]) => (a < b ? -1 : 1));

/**
 * Returns a signature of a term's spellings, or "" if no passage contains the term. Two versions of an entry
 * have the same signature if they differ only in their counts.
 */
export const spellingSignature = (entry: TermEntry | undefined): string =>
  entry?.documentFrequency ? ["", ...alphabetical(entry).map(([word]) => word)].join("\t") + "\n" : "";

export function countsOf(entry: TermEntry): TermCounts {
  return [entry.documentFrequency, ...alphabetical(entry).map(([, count]) => count)];
}

/** Overwrites an entry's document frequency and spelling counts with newer values from `countsOf`. */
export function applyCounts(entry: TermEntry, [documentFrequency, ...spellingCounts]: TermCounts): void {
  const words = alphabetical(entry);
  Object.assign(entry, { documentFrequency, forms: formsOf(entry), spellings: NO_SPELLINGS });
  words.forEach(([word], i) => countSpelling(entry, word, spellingCounts[i]));
  pruneForms(entry);
}
