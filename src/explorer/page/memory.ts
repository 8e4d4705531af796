// What each entry of the browser's history remembers beside its address. It outlasts a reload.

/** A place in a text that can be found again after the text has changed. */
export interface Bookmark {
  readonly offset: number;
  /** The text from there on. */
  readonly excerpt: string;
}

export interface Memory {
  /** The link by which the view was left, if that was by keyboard. */
  readonly left?: string;
  readonly scroll?: number;
  /** In a document: what is at the top of the window and how far down, and the word that the hit led to. */
  readonly reading?: Bookmark & { readonly top: number };
  readonly hit?: Bookmark;
}

const EXCERPT = 80;

export function recall(): Memory {
  return (history.state as Memory | null) ?? {};
}

export function remember(changes: Memory): void {
  history.replaceState({ ...recall(), ...changes }, "");
}

export function bookmark(text: string, offset: number): Bookmark {
  return { offset, excerpt: text.slice(offset, offset + EXCERPT) };
}

/** Where the excerpt, or failing that its start, now stands nearest to its old place. */
export function findAgain(text: string, { offset, excerpt }: Bookmark): number | undefined {
  return [excerpt, excerpt.slice(0, EXCERPT / 4)].flatMap((wanted) =>
    [text.lastIndexOf(wanted, offset), text.indexOf(wanted, offset)]
      .filter((at) => at >= 0)
      .sort((a, b) => Math.abs(a - offset) - Math.abs(b - offset)),
  )[0];
}
