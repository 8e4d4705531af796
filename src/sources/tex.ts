// TeX's accents, symbols and formulas, as the text that they print.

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
  ...paired("asciitilde S P", "~§¶"),
  ...paired("par newline quad qquad item sep", "     ;"),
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

const FRACTION = /\\[dt]?frac\{([^{}]*)\}(?=\{)/g;

/** Commands whose first argument is not printed. */
const UNPRINTED = /\\(?:(?:text)?color|href|label|[hv]space\*?|noopsort|foreignlanguage)\{[^{}]*\}/g;

/** The character that a command such as `\alpha` or `\textbullet` prints, if it is one. */
export function symbolOf(command: string): string | undefined {
  return SYMBOLS.get(command.replace(/^(?:text|var)/, ""));
}

/** Turns each accent command and its letter into one letter in braces: `\"o` becomes `{ö}`. */
export function withAccents(tex: string): string {
  return tex.replace(ACCENTED, (_, accent: string, braced?: string, bare?: string) =>
    `{${(braced ?? bare)?.replace(/[\\ ]/g, "")}${ACCENTS.get(accent)}}`.normalize(),
  );
}

/** Replaces the quotes and dashes that TeX spells with two or three signs. */
export function withPunctuation(tex: string): string {
  return tex
    .replace(/``|''/g, '"')
    .replace(/(?<=\w ?)---?(?= ?\w)/g, (dash) => (dash.length === 3 ? "—" : "–"));
}

function printed(whole: string, name?: string, space?: string, argument?: string, sign?: string): string {
  if (sign !== undefined) return "\\,;:".includes(sign) ? " " : "-/!@".includes(sign) ? "" : sign;
  if (name === undefined) return whole === "~" ? " " : "";
  return symbolOf(name) ?? (argument || SWITCH.test(name) ? "" : name + space);
}

/** A field of a reference as plain text. Exports seldom escape `%`, `&`, `_` or `$`, so those stay as they are typed. */
export function withoutTex(tex: string): string {
  const simplified = tex
    .replace(/\s+/g, " ")
    .replace(UNPRINTED, "")
    .replace(FRACTION, "{$1}/")
    .replace(/(?<=\\url\{)[^{}]*/g, (address) => address.replaceAll("~", "\\~{}"))
    .replace(MATH, (_, math: string) => `{${math.replace(/(?<!\\)[_^]/g, "{}")}}`);
  return withPunctuation(withAccents(simplified).replace(COMMAND, printed)).trim();
}

/** Commands inside a formula whose argument is a name or a layout, and not mathematics. */
const LAYOUT_IN_FORMULA =
  /\\begin\{(?:array|alignat\*?)\}\{[^{}]*\}|\\(?:begin|end|label|tag|(?:text)?color|[hv]space|(?:eq)?ref)\*?\{[^{}]*\}/g;

/** A formula's letters, numbers and symbols, without its commands. Its line feeds stay. */
export function formulaText(tex: string): string {
  return tex
    .replace(LAYOUT_IN_FORMULA, (layout) => layout.replace(/[^\n]+/g, " "))
    .replace(FRACTION, "{$1}/")
    .replace(
      /\\([a-zA-Z]+)|\\\\\[\d[^\]\n]{0,9}\]|\\.|[{}^_&$]/g,
      (_, command: string = "") => ` ${symbolOf(command) ?? ""} `,
    )
    .replace(/ {2,}/g, " ")
    .replace(/(?<=^|[([]) | (?=$|[)\],.])/gm, "");
}

/**
 * A formula in prose, between the delimiters that MathJax and KaTeX know. Single dollars follow Pandoc's rule, which tells
 * them from prices. No alternative reads past the next delimiter of its own kind, so a search takes linear time.
 */
export const FORMULA =
  /\$\$[^$]+\$\$|\$(?![\s$])[^$]{1,1000}?(?<![\s\\])\$(?!\d)|\\\((?:(?!\\[()])[^])+\\\)|\\\[(?:\\\\|\\(?![\\[\]])|[^\\])+\\\]|\\begin\{((?:equation|align|eqnarray|gather|multline)\*?)\}(?:(?!\\(?:begin|end)\{\1\})[^])+\\end\{\1\}/g;

/** Whether a match of `FORMULA` has a command. One that has none may be two variables of a shell, and is left as it is. */
export function hasCommand(formula: string): boolean {
  return /\\[a-zA-Z]{2}/.test(formula);
}

/** Prose in which each formula has lost its commands. */
export function withPlainFormulas(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(FORMULA, (formula) => (hasCommand(formula) ? formulaText(formula) : formula));
}
