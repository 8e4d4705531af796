/**
 * A heading, or the name that a definition in a reference manual defines. Offsets are into the document's text.
 * An entry whose `start` equals its `end` is a bookmark: it has no words, and only starts a place, which may have an `anchor` or a `time`.
 */
export interface Heading {
  readonly start: number;
  readonly end: number;
  /** Where its section ends, if that is known to be before the next heading, as with a note in a box. */
  readonly until?: number;
  /** The fragment that leads to it in an HTML page. */
  readonly anchor?: string;
  /** The one that a Markdown heading asks for, as in `## Set-up {#install}`. */
  readonly id?: string;
  /** In a transcript, the time at which the text from here on is spoken, as `HH:MM:SS`, and its line in the file. */
  readonly time?: string;
  readonly line?: number;
}

/** A document's headings and bookmarks, in order. */
export type Outline = readonly Heading[];

/** Whether an entry of an outline is a heading, and not a bookmark. */
export function hasWords({ start, end }: Heading): boolean {
  return end > start;
}

/** The headings and bookmarks that a place stands under, the nearest first. */
export function headingsAbove(outline: Outline, offset: number): Heading[] {
  const before = outline.filter(({ start }) => start <= offset).reverse();
  const open = before.filter(({ until = Infinity }) => offset < until);
  return open.length > 0 ? open : before;
}
