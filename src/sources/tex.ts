// TeX as the text that it prints. Exports seldom escape `%`, `&`, `_` or `$`, so those stay as they are typed.

const paired = (names: string, signs: string): [string, string][] =>
  names.split(" ").map((name, at) => [name, signs[at]]);

const ACCENTS = new Map(
  paired(
    `\` ' ^ ~ = u . " r H v d c k`,
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
  ),
);
const LETTERS = [
  ...paired("aa ae oe o l ss i j dh th dj", "åæœøłßıjðþđ"),
  ...paired(
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega",
    "αβγδεζηθικλμνξπρστυφχψω",
  ),
];
/** Each may also be spelt with `text` or `var` before it. */
const SYMBOLS = new Map([
  ...LETTERS.flatMap(([name, letter]): [string, string][] => [
    [name, letter],
    [name.toUpperCase(), letter.toUpperCase()],
    [name[0].toUpperCase() + name.slice(1), letter.toUpperCase()],
  ]),
  ...paired(
    "less greater le leq ge geq pm times cdot sim approx infty to rightarrow circ degree",
    "<>≤≤≥≥±×·∼≈∞→→°°",
  ),
  ...paired(
    "endash emdash dots ldots ellipsis quotesingle quoteleft quoteright quotedblleft quotedblright quotedbl",
    "–—………'‘’“”\"",
  ),
  ...paired(
    "copyright registered trademark bullet euro pounds sterling dollar underscore bar slash backslash",
    "©®™•€££$_|/\\",
  ),
  ...paired("par newline quad item", "    "),
]);

const ACCENTED =
  /\\([`'^~=."]|[uvHrdck](?![a-zA-Z])) ?(?:\{ ?(\\[ij]|\p{L}) ?\}|(\\[ij](?![a-zA-Z]) ?|\p{L}))/gu;
/** Its name, the space after that, and whether an argument follows. Or the sign that it escapes. */
const COMMAND = /\\([a-zA-Z]+)( ?)(?=(\{(?!\}))?)|\\([^])|[{}]|(?<=\S)~(?=\S)/g;
/** As in CO$_2$ and $\alpha$. Two prices in one sentence are not this. */
const MATH = /(?<!\\)\$(?!\s|\d[\d.,]*[a-zA-Z]*[\s,.;)-])([^$]{1,200}?)(?<![\s\\])\$(?!\d)/g;
/** Commands that change the type and print nothing. Any other unknown one, such as \LaTeX or \log, prints its name. */
const SWITCH =
  /^(?:(?:it|bf|em|rm|sc|sf|sl|tt)(?:shape|series|family)?|relax|protect|small|normalfont|xspace)$/;

/** Commands whose first argument is not printed. */
const UNPRINTED = /\\(?:(?:text)?color|href|label|[hv]space\*?|noopsort|foreignlanguage)\{[^{}]*\}/g;

function printed(whole: string, name?: string, space?: string, argument?: string, sign?: string): string {
  if (sign !== undefined) return "\\,;:".includes(sign) ? " " : "-/!@".includes(sign) ? "" : sign;
  if (name === undefined) return whole === "~" ? " " : "";
  const symbol = SYMBOLS.get(name.replace(/^(?:text|var)/, ""));
  return symbol ?? (argument || SWITCH.test(name) ? "" : name + space);
}

export function withoutTex(tex: string): string {
  return tex
    .replace(/\s+/g, " ")
    .replace(UNPRINTED, "")
    .replace(/\\[dt]?frac\{([^{}]*)\}(?=\{)/g, "{$1}/")
    .replace(/(?<=\\url\{)[^{}]*/g, (address) => address.replaceAll("~", "\\~{}"))
    .replace(MATH, (_, math: string) => `{${math.replace(/(?<!\\)[_^]/g, "{}")}}`)
    .replace(ACCENTED, (_, accent: string, braced?: string, bare?: string) =>
      `{${(braced ?? bare)?.replace(/[\\ ]/g, "")}${ACCENTS.get(accent)}}`.normalize(),
    )
    .replace(COMMAND, printed)
    .replace(/``|''/g, '"')
    .replace(/(?<=\w ?)---?(?= ?\w)/g, (dash) => (dash.length === 3 ? "—" : "–"))
    .trim();
}
