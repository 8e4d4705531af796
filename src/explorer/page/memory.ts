// What each entry of the browser's history remembers beside its address. It outlasts a reload.

/** A place in a text that can be found again after the text has changed. */
export interface Bookmark {
  readonly offset: number;
  /** The text from there on. */
  readonly excerpt: string;
}

/** The map's zoom, and the point that is in its middle. */
export interface Viewpoint {
  readonly zoom: number;
  readonly centre: readonly [x: number, y: number];
}

export interface Memory {
  /** The link by which the view was left, if that was by keyboard. */
  readonly left?: string;
  /** How far the window and each panel with a scroll bar of its own are scrolled. */
  readonly scroll?: number;
  readonly panels?: readonly number[];
  /** In a list of hits: the first one in view and how far down it is, which holds when others come or go above it. */
  readonly hit?: { readonly key: string; readonly top: number };
  /** The keys of the `<details>` that are open. */
  readonly open?: readonly string[];
  /** In a document: the part of the text that is on the page, and what is at the top of the window and how far down. */
  readonly drawn?: readonly [from: number, to: number];
  readonly reading?: Bookmark & { readonly top: number };
  /** In a document: the match that was last gone to. */
  readonly match?: Bookmark;
  readonly camera?: Viewpoint;
  /** The selected topic and its words, by which it is found again after a refit. */
  readonly topic?: { readonly id: number; readonly words: readonly string[] };
}

type Entry = Memory & { readonly key: number };

/** Back changes `history.state` before the page hears of it. The last place in the entry that was left is kept here. */
const latest = new Map<number, Entry>();
let current: Entry = { key: 0 };

/** Makes the browser's current entry the one that is remembered and recalled. */
export function enterEntry(): void {
  const stored = history.state as Entry | null;
  current = latest.get(stored?.key ?? 0) ?? stored ?? { key: Math.random() };
  history.replaceState(current, "");
}

export function recall(): Memory {
  return current;
}

export function remember(changes: Memory): void {
  current = { ...current, ...changes };
  latest.set(current.key, current);
  if ((history.state as Entry | null)?.key === current.key) history.replaceState(current, "");
}

const EXCERPT = 80;

export function bookmark(text: string, offset: number): Bookmark {
  return { offset, excerpt: text.slice(offset, offset + EXCERPT) };
}

/** Where the excerpt, or failing that its first half, now stands nearest to its old place. */
export function findAgain(text: string, { offset, excerpt }: Bookmark): number | undefined {
  return [excerpt, excerpt.slice(0, EXCERPT / 2)].flatMap((wanted) =>
    [text.lastIndexOf(wanted, offset), text.indexOf(wanted, offset)]
      .filter((at) => at >= 0)
      .sort((a, b) => Math.abs(a - offset) - Math.abs(b - offset)),
  )[0];
}
