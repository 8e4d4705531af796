export const tagSet = (names: string): Set<string> => new Set(names.split(" "));

const around = (gap: string, names: string): [string, string][] =>
  names.split(" ").map((name) => [name, gap]);

const GAP_AROUND = new Map([
  ...around("\n\n", "address article aside blockquote center details dl fieldset figure footer form"),
  ...around("\n\n", "h1 h2 h3 h4 h5 h6 header hr main ol p pre section table ul"),
  ...around("\n", "br caption dd div dt figcaption legend li summary tr"),
  ...around("\t", "td th"),
  ...around(" ", "img input label textarea"),
]);

/** Returns the white space that separates an element from the text around it, or "" for an inline element. */
export function gapAround(tag: string): string {
  return GAP_AROUND.get(tag) ?? "";
}

const GAPS = ["", " ", "\t", "\n", "\n\n"];

/** Returns the stronger of two separators. From weakest: none, space, tab, line break, empty line. */
export function widerGap(a: string, b: string): string {
  return b !== "" && GAPS.indexOf(a) < GAPS.indexOf(b) ? b : a;
}

const SIDEBAR_NAME = /(?:^|\s)(?:(?:blog|site)-)?sidebar(?:\s|$)/i;

/** Returns true if an element's class or id marks it as a theme's sidebar, as in `<div class="site-sidebar">`. */
export function isNamedSidebar(
  tag: string,
  { class: classes = "", id = "" }: Record<string, string>,
): boolean {
  return (tag === "div" || tag === "aside") && (SIDEBAR_NAME.test(classes) || SIDEBAR_NAME.test(id));
}
