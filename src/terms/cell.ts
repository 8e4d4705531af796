// A count cell is one 32-bit entry of the count matrix, which has a row for each passage and a column for
// each term:
//
//   bits 0–19    the term's frequency in the passage
//   bit 20       set if the term is in the title
//   bit 21       set if the term is in a heading
//   bits 22–31   the term's forms (unaccented spellings) in the passage, a bit for each entry of `formsOf`
//
// Most cells have only the first form. That case is written as all form bits zero, which takes the fewest
// bytes to store. The frequency excludes boilerplate, so it is 0 if the passage has the term only in
// boilerplate. linalg/kernels/assembly/postings.ts also depends on this layout.

/** The bit mask of the term frequency in a count cell, which is also the maximum frequency. */
export const COUNT = 2 ** 20 - 1;
/** The bit of a count cell that is set if the term occurs in the document's title. */
export const IN_TITLE = 1 << 20;
/** The bit of a count cell that is set if the term occurs in a heading. */
export const IN_HEADING = 1 << 21;
const FORM_SHIFT = 22;
/** The number of bits in a count cell for a term's unaccented spellings. The tenth and later share the last. */
export const FORMS = 10;

/** Returns the bit that stands for a term's unaccented spelling, given its index in `formsOf`. */
export function formBit(index: number): number {
  return 1 << Math.min(index, FORMS - 1);
}

/** Returns which of the term's unaccented spellings a count cell records, as a set of `formBit`s. */
export function formsIn(cell: number): number {
  return cell >>> FORM_SHIFT || 1;
}

/** Shifts a set of `formBit`s to its place in a count cell. A set of only the first bit is encoded as zero. */
export function withForms(forms: number): number {
  return forms === 1 ? 0 : (forms << FORM_SHIFT) >>> 0;
}

/** Combines two count cells for the same term and passage: adds their frequencies and unites their flags. */
export function mergeCells(a: number, b: number): number {
  // Fast path: most cells have no flag bits, and frequencies too small to overflow when added.
  if ((a | b) >>> 19 === 0) return a + b;
  const count = Math.min(COUNT, (a & COUNT) + (b & COUNT));
  return withForms(formsIn(a) | formsIn(b)) + ((a | b) & (IN_TITLE | IN_HEADING)) + count;
}

export function replaceForms(cell: number, forms: number): number {
  return withForms(forms) + (cell & (2 ** FORM_SHIFT - 1));
}
