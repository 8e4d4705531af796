// Stores view state, such as scroll positions, in each entry of the browser's history, so that it survives
// Back, Forward and a reload.

/** A position in a text that can be found again after the text has been edited. */
export interface Bookmark {
  readonly offset: number;
  /** A short stretch of the text that starts at `offset`. */
  readonly excerpt: string;
}

/** The map's zoom factor, and the map coordinates at the centre of the canvas. */
export interface Viewpoint {
  readonly zoom: number;
  readonly centre: readonly [x: number, y: number];
}

/** The view state that is stored in one entry of the browser's history. */
export interface ViewState {
  /** The URL of the link by which the user left the view, if it was followed with the keyboard. */
  readonly left?: string;
  /** The window's vertical scroll position, in pixels. */
  readonly scroll?: number;
  /** The vertical scroll position of each element that has its own scroll bar, in pixels. */
  readonly panels?: readonly number[];
  /**
   * The first visible hit in a list, and its distance in pixels from the top of the window. Unlike a scroll
   * position, this stays valid when hits above it are added or removed.
   */
  readonly hit?: { readonly key: string; readonly top: number };
  /** The keys of the `<details>` elements that are open. */
  readonly open?: readonly string[];
  /** The range of character offsets that the document view has rendered. */
  readonly drawn?: readonly [from: number, to: number];
  /** The text at the top of the window in the document view, and its distance in pixels from the window's top. */
  readonly reading?: Bookmark & { readonly top: number };
  /** The highlighted word that the user last stepped to in the document view. */
  readonly match?: Bookmark;
  readonly camera?: Viewpoint;
  /** The selected topic's id and words. The words identify the topic after a refit has renumbered the topics. */
  readonly topic?: { readonly id: number; readonly words: readonly string[] };
}

type Entry = ViewState & { readonly key: number };

/**
 * The latest state of each history entry, by its key. The Back button changes `history.state` before
 * `popstate` fires, so it is then too late to save the state of the entry that was left anywhere but here.
 */
const latest = new Map<number, Entry>();
let current: Entry = { key: 0 };

/** Loads the state of the browser's current history entry, which `recall` and `remember` then read and write. */
export function enterEntry(): void {
  const stored = history.state as Entry | null;
  current = latest.get(stored?.key ?? 0) ?? stored ?? { key: Math.random() };
  history.replaceState(current, "");
}

export function recall(): ViewState {
  return current;
}

export function remember(changes: ViewState): void {
  current = { ...current, ...changes };
  latest.set(current.key, current);
  if ((history.state as Entry | null)?.key === current.key) history.replaceState(current, "");
}

const EXCERPT_CHARACTERS = 80;

export function bookmark(text: string, offset: number): Bookmark {
  return { offset, excerpt: text.slice(offset, offset + EXCERPT_CHARACTERS) };
}

/**
 * Returns the offset at which a bookmark's excerpt occurs nearest to its old offset. If the excerpt is not
 * found, its first half is tried. Returns undefined if that is not found either.
 */
export function findAgain(text: string, { offset, excerpt }: Bookmark): number | undefined {
  return [excerpt, excerpt.slice(0, EXCERPT_CHARACTERS / 2)].flatMap((wanted) =>
    [text.lastIndexOf(wanted, offset), text.indexOf(wanted, offset)]
      .filter((at) => at >= 0)
      .sort((a, b) => Math.abs(a - offset) - Math.abs(b - offset)),
  )[0];
}
