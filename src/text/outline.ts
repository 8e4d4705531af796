/** A heading, or the name that a definition in a reference manual defines. Offsets are into the document's text. */
export interface Heading {
  readonly start: number;
  readonly end: number;
  /** Where its section ends, if that is known to be before the next heading, as with a note in a box. */
  readonly until?: number;
  /** The fragment that leads to it in an HTML page. */
  readonly anchor?: string;
  /** The one that a Markdown heading asks for, as in `## Set-up {#install}`. */
  readonly id?: string;
}

/** A document's headings, in order. */
export type Outline = readonly Heading[];

/** The headings that a place stands under, the nearest first. */
export function headingsAbove(outline: Outline, offset: number): Heading[] {
  const before = outline.filter(({ start }) => start <= offset).reverse();
  const open = before.filter(({ until = Infinity }) => offset < until);
  return open.length > 0 ? open : before;
}
