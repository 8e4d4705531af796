// Packs a batch of documents into one string, to pass between threads. The cost of structured cloning depends
// mostly on the number of objects and strings, not on their size. One string also gives the garbage collector
// less to move.

interface Texts {
  readonly id: string;
  readonly title: string;
  readonly text: string;
  readonly metadata: string;
}

/** The id, title, text and metadata of each document in a batch, concatenated into one string. */
export interface PackedTexts {
  readonly whole: string;
  /** The offset in `whole` of each field, four per document, followed by the total length. */
  readonly starts: number[];
}

export function packTexts(documents: readonly Texts[]): PackedTexts {
  const strings: string[] = [];
  for (const { id, title, text, metadata } of documents) strings.push(id, title, text, metadata);
  const starts = [0];
  for (let i = 0; i < strings.length; i++) starts.push(starts[i] + strings[i].length);
  return { whole: strings.join(""), starts };
}

export function textsAt({ whole, starts }: PackedTexts, document: number): Texts {
  const at = 4 * document;
  return {
    id: whole.slice(starts[at], starts[at + 1]),
    title: whole.slice(starts[at + 1], starts[at + 2]),
    text: whole.slice(starts[at + 2], starts[at + 3]),
    metadata: whole.slice(starts[at + 3], starts[at + 4]),
  };
}
