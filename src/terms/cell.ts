// A cell of the count matrix holds a count in its low 20 bits. The rest say where the row has the term, and in which
// of its forms: see `formsOf`. Most cells have only the first form, and then those bits are zero, which stores shortest.
// The count leaves out boilerplate, so it is 0 for a term that the row has nowhere else.
// linalg/kernels/assembly/postings.ts reads cells too.

/** The bits of the count, and so the highest count. */
export const COUNT = 2 ** 20 - 1;
export const IN_TITLE = 1 << 20;
export const IN_HEADING = 1 << 21;
const FORM_SHIFT = 22;
/** Any further forms of a term share the last bit. */
export const FORMS = 10;

/** One bit of a set of forms. */
export function formBit(place: number): number {
  return 1 << Math.min(place, FORMS - 1);
}

export function formsIn(cell: number): number {
  return cell >>> FORM_SHIFT || 1;
}

/** The bits of a cell that has these forms. */
export function withForms(forms: number): number {
  return forms === 1 ? 0 : (forms << FORM_SHIFT) >>> 0;
}

export function mergeCells(a: number, b: number): number {
  // Most cells have no bits but their count.
  if ((a | b) >>> 19 === 0) return a + b;
  const count = Math.min(COUNT, (a & COUNT) + (b & COUNT));
  return withForms(formsIn(a) | formsIn(b)) + ((a | b) & (IN_TITLE | IN_HEADING)) + count;
}

export function replaceForms(cell: number, forms: number): number {
  return withForms(forms) + (cell & (2 ** FORM_SHIFT - 1));
}
