// Structured cloning spends most of its time on each object and string, and little on their size. So documents pass between
// threads as one string, which also gives the garbage collector little to move.

interface Texts {
  readonly id: string;
  readonly title: string;
  readonly text: string;
  readonly metadata: string;
}

/** The four texts of each of some documents, one after another. */
export interface PackedTexts {
  readonly whole: string;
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
