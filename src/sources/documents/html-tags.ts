export const tagSet = (names: string): Set<string> => new Set(names.split(" "));

const PARAGRAPHS = tagSet(
  "address article aside blockquote center details dl fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr main ol p pre section table ul",
);
const LINES = tagSet("br caption dd div dt figcaption legend li summary tr");
const CELLS = tagSet("td th");
const SPACED = tagSet("img input label textarea");

/** What parts an element from the text around it. */
export function gapAround(tag: string): string {
  if (PARAGRAPHS.has(tag)) return "\n\n";
  return LINES.has(tag) ? "\n" : CELLS.has(tag) ? "\t" : SPACED.has(tag) ? " " : "";
}

const GAPS = ["", " ", "\t", "\n", "\n\n"];

export function widerGap(a: string, b: string): string {
  return GAPS.indexOf(a) < GAPS.indexOf(b) ? b : a;
}
