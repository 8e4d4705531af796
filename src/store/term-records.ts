// How the entry of a term is stored: as a line of JSON, or as just its latest counts.
import { countSpelling, formsOf, type BorrowedTerm, NO_SPELLINGS, type TermEntry } from "../terms/term.js";

/** The spellings are just a count where the term is its own only spelling, as most are, and absent if it has none. */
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

/** Erases the forms that have gone, and drops the list if it says no more than the spellings do. */
export function tidyForms(entry: TermEntry): void {
  const earlier = formsOf(entry);
  entry.forms = undefined;
  const live = formsOf(entry);
  const isSame = earlier.length === live.length && earlier.every((form, place) => form === live[place]);
  if (!isSame) entry.forms = earlier.map((form) => (live.includes(form) ? form : ""));
}

export const encodeEntry = (entry: TermEntry | undefined): string => JSON.stringify(pack(entry));
export const decodeEntry = (line: string): TermEntry | undefined => unpack(JSON.parse(line) as StoredTerm);

/** A block of entries is a JSON array with a line for each, so that one can be read or replaced without the others. */
export const joinEntries = (lines: readonly string[]): Buffer => Buffer.from(`[\n${lines.join(",\n")}]`);

export function splitEntries(block: Buffer): string[] {
  const text = block.toString();
  if (text[1] === "\n") return text.slice(2, -1).split(",\n");
  // Format 2 has no line breaks.
  return (JSON.parse(text) as StoredTerm[]).map((stored) => JSON.stringify(stored));
}

/** A term's frequency, and the count of each spelling in alphabetical order. */
export type TermCounts = [documentFrequency: number, ...uses: number[]];

const alphabetical = ({ spellings }: TermEntry): TermEntry["spellings"] =>
  spellings.length < 2 ? spellings : spellings.toSorted(([a], [b]) => (a < b ? -1 : 1));

/** Equal for two versions of an entry that differ only in their counts. */
export const wordsOf = (entry: TermEntry | undefined): string =>
  entry?.documentFrequency ? ["", ...alphabetical(entry).map(([word]) => word)].join("\t") + "\n" : "";

export function countsOf(entry: TermEntry): TermCounts {
  return [entry.documentFrequency, ...alphabetical(entry).map(([, count]) => count)];
}

export function applyCounts(entry: TermEntry, [documentFrequency, ...uses]: TermCounts): void {
  const words = alphabetical(entry);
  Object.assign(entry, { documentFrequency, forms: formsOf(entry), spellings: NO_SPELLINGS });
  words.forEach(([word], i) => countSpelling(entry, word, uses[i]));
  tidyForms(entry);
}
