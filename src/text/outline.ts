/**
 * An entry in a document's outline: a heading, or the name being defined in a reference manual. Offsets are
 * into the document's text. An entry whose `start` equals its `end` is a bookmark, which has no words and
 * only marks a position, perhaps with an `anchor` or a `time`.
 */
export interface Heading {
  readonly start: number;
  readonly end: number;
  /**
   * The offset at which the heading's section ends, if that is known to be before the next heading, as for a
   * boxed note.
   */
  readonly until?: number;
  /** The URL fragment that links to the heading in an HTML page. */
  readonly anchor?: string;
  /** The explicit id of a Markdown heading, such as "install" in `## Set-up {#install}`. */
  readonly id?: string;
  /** In a transcript, the time at which the text from this position is spoken, as `HH:MM:SS`. */
  readonly time?: string;
  /** In a transcript, the line number of this position in the source file. */
  readonly line?: number;
}

/** A document's headings and bookmarks, in order. */
export type Outline = readonly Heading[];

/** True if the outline entry is a heading rather than a bookmark, which has no text. */
export function hasWords({ start, end }: Heading): boolean {
  return end > start;
}

/**
 * Returns the outline entries that start at or before an offset, nearest first. Entries whose sections have
 * already ended are left out, unless that would leave none.
 */
export function headingsAbove(outline: Outline, offset: number): Heading[] {
  const before = outline.filter(({ start }) => start <= offset).reverse();
  const open = before.filter(({ until = Infinity }) => offset < until);
  return open.length > 0 ? open : before;
}
