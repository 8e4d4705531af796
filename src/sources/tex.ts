// Converts TeX's accents, symbols and formulas to the text that they print.

const paired = (names: string, characters: string): [string, string][] =>
  names.split(" ").map((name, at) => [name, characters[at]]);

/** Maps each accent command, without its backslash, to its Unicode combining mark. */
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
/**
 * Maps the name of each symbol command to the character that it prints. `symbolOf` also accepts a name with
 * the prefix `text` or `var`, as in `\textbullet`.
 */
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

/** Matches an accent command and its letter, such as `\"o`, `\c{c}` or `\'\i`. */
const ACCENTED =
  /\\([`'^~=."]|[uvHrdck](?![a-zA-Z])) ?(?:\{ ?(\\[ij]|\p{L}) ?\}|(\\[ij](?![a-zA-Z]) ?|\p{L}))/gu;
/**
 * Matches a command such as `\emph`, and captures its name, the space after it and the brace of any argument.
 * Also matches an escaped character such as `\&`, a brace, or the tie in `Fig.~1`.
 */
const COMMAND = /\\([a-zA-Z]+)( ?)(?=(\{(?!\}))?)|\\([^])|[{}]|(?<=\S)~(?=\S)/g;
/**
 * Matches inline math in a reference's field, as in `CO$_2$` and `$\alpha$`. Two prices, as in `$5 and $10`,
 * do not match.
 */
const MATH = /(?<!\\)\$(?!\s|\d[\d.,]*[a-zA-Z]*[\s,.;)-])([^$]{1,200}?)(?<![\s\\])\$(?!\d)/g;
/**
 * Matches the name of a command that prints nothing, such as the font switches `bf` and `itshape`. Any other
 * unknown command without an argument, such as `\LaTeX` or `\log`, prints its name.
 */
const SWITCH =
  /^(?:(?:it|bf|em|rm|sc|sf|sl|tt)(?:shape|series|family)?|relax|protect|small|normalfont|xspace)$/;

/** Matches a fraction up to its denominator, such as `\frac{a}` in `\frac{a}{b}`, and captures the numerator. */
const FRACTION = /\\[dt]?frac\{([^{}]*)\}(?=\{)/g;

/** Matches a command together with a first argument that is not printed, such as `\textcolor{red}`. */
const UNPRINTED = /\\(?:(?:text)?color|href|label|[hv]space\*?|noopsort|foreignlanguage)\{[^{}]*\}/g;

/**
 * Returns the character that a symbol command prints, given its name, such as `alpha` or `textbullet`.
 * Returns undefined for any other command.
 */
export function symbolOf(command: string): string | undefined {
  return SYMBOLS.get(command.replace(/^(?:text|var)/, ""));
}

/** Replaces each accent command and its letter with one accented letter in braces: `\"o` becomes `{ö}`. */
export function withAccents(tex: string): string {
  return tex.replace(ACCENTED, (_, accent: string, braced?: string, bare?: string) =>
    `{${(braced ?? bare)?.replace(/[\\ ]/g, "")}${ACCENTS.get(accent)}}`.normalize(),
  );
}

/** Replaces TeX's ligatures for quotes and dashes: `''` becomes `"`, and `1--2` becomes `1–2`. */
export function withPunctuation(tex: string): string {
  return tex
    .replace(/``|''/g, '"')
    .replace(/(?<=\w ?)---?(?= ?\w)/g, (dash) => (dash.length === 3 ? "—" : "–"));
}

/** Returns the text that a match of `COMMAND` prints. */
function commandText(
  whole: string,
  name?: string,
  space?: string,
  argument?: string,
  escaped?: string,
): string {
  if (escaped !== undefined) {
    if ("\\,;:".includes(escaped)) return " ";
    return "-/!@".includes(escaped) ? "" : escaped;
  }
  if (name === undefined) return whole === "~" ? " " : "";
  return symbolOf(name) ?? (argument || SWITCH.test(name) ? "" : name + space);
}

/**
 * Converts a BibTeX field to plain text. Exports seldom escape `%`, `&`, `_` or `$`, so those are kept as
 * written.
 */
export function withoutTex(tex: string): string {
  const simplified = tex
    .replace(/\s+/g, " ")
    .replace(UNPRINTED, "")
    .replace(FRACTION, "{$1}/")
    .replace(/(?<=\\url\{)[^{}]*/g, (address) => address.replaceAll("~", "\\~{}"))
    .replace(MATH, (_, math: string) => `{${math.replace(/(?<!\\)[_^]/g, "{}")}}`);
  return withPunctuation(withAccents(simplified).replace(COMMAND, commandText)).trim();
}

/**
 * Matches a command in a formula whose argument is a name or layout and not mathematics, such as
 * `\label{eq:1}` or `\begin{array}{cc}`.
 */
const LAYOUT_IN_FORMULA =
  /\\begin\{(?:array|alignat\*?)\}\{[^{}]*\}|\\(?:begin|end|label|tag|(?:text)?color|[hv]space|(?:eq)?ref)\*?\{[^{}]*\}/g;

/**
 * Returns a formula's letters, numbers and symbols without its commands: `\frac{\alpha}{2}` becomes `α / 2`.
 * Line feeds are kept.
 */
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
 * Matches a formula in prose, between the delimiters that MathJax and KaTeX accept: `$$x$$`, `$x$`, `\(x\)`,
 * `\[x\]` or an environment such as `equation`. Single dollars follow Pandoc's rule, which tells them from
 * prices. No alternative reads past the next delimiter of its own kind, so a search takes linear time.
 */
export const FORMULA =
  /\$\$[^$]+\$\$|\$(?![\s$])[^$]{1,1000}?(?<![\s\\])\$(?!\d)|\\\((?:(?!\\[()])[^])+\\\)|\\\[(?:\\\\|\\(?![\\[\]])|[^\\])+\\\]|\\begin\{((?:equation|align|eqnarray|gather|multline)\*?)\}(?:(?!\\(?:begin|end)\{\1\})[^])+\\end\{\1\}/g;

/**
 * Returns true if a match of `FORMULA` contains a TeX command. A match without one may be two shell
 * variables, as in `$HOME/$USER`, so callers leave it unchanged.
 */
export function hasCommand(formula: string): boolean {
  return /\\[a-zA-Z]{2}/.test(formula);
}

/** Replaces each formula in a text with its plain letters, numbers and symbols, if it contains a TeX command. */
export function withPlainFormulas(text: string): string {
  if (!text.includes("\\")) return text;
  return text.replace(FORMULA, (formula) => (hasCommand(formula) ? formulaText(formula) : formula));
}
