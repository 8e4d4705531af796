// Reads a LaTeX source as the words that it prints. Commands are not executed: tables such as
// `UNPRINTED_ARGUMENTS` say which of their arguments are not text.
import type { Heading } from "../../../text/outline.js";
import { formulaText, symbolOf, withAccents, withPunctuation } from "../../tex.js";
import type { FieldCollector } from "../fields.js";
import { STRIKETHROUGH } from "../marks.js";
import { type MarkupText, isFirstHeadingTitle, keepingLineCount } from "./lines.js";

const withCount = (count: number, names: string): [string, number][] =>
  names.split(" ").map((name) => [name, count]);

/**
 * For each command, the number of leading brace arguments that are not printed, because they are keys, file
 * names or lengths. Any further argument is text.
 */
const UNPRINTED_ARGUMENTS = new Map([
  ...withCount(
    1,
    "label index glossary input include includeonly includegraphics includepdf graphicspath lstinputlisting",
  ),
  ...withCount(
    1,
    "documentclass usepackage RequirePackage usetheme usecolortheme usetikzlibrary addbibresource",
  ),
  ...withCount(
    1,
    "bibliography bibliographystyle bibitem pagestyle thispagestyle pagenumbering selectlanguage",
  ),
  ...withCount(
    1,
    "vspace hspace color textcolor colorbox rowcolor cellcolor href hyperlink hypertarget foreignlanguage",
  ),
  ...withCount(
    1,
    "cline cmidrule parbox raisebox scalebox rotatebox phantom hphantom vphantom linespread theoremstyle",
  ),
  ...withCount(1, "lstset tikzset geometry hyphenation newcounter stepcounter newlength todo texorpdfstring"),
  ...withCount(
    2,
    "setlength addtolength setcounter addtocounter rule resizebox multicolumn multirow fontsize newtheorem",
  ),
  ...withCount(
    2,
    "newcommand renewcommand providecommand DeclareRobustCommand DeclareMathOperator markboth numberwithin",
  ),
  ...withCount(3, "newenvironment renewenvironment definecolor addcontentsline NewDocumentCommand"),
]);
/**
 * Matches the name of a command whose first argument is not printed: a citation or a cross reference
 * (`citep`, `parencite`, `autoref`), which prints a number, or a package's settings (`hypersetup`).
 */
const REFERENCE_OR_SETTING = /cite|(?:setup|opts|options)$|^(?!href|hyperref)\w*ref$/i;
/**
 * For each environment, the number of brace arguments after `\begin{…}` that are not printed, such as a
 * table's column specification.
 */
const ENVIRONMENT_ARGUMENTS = new Map([
  ...withCount(
    1,
    "tabular longtable tabu array minipage multicols subfigure column thebibliography otherlanguage spacing",
  ),
  ...withCount(2, "tabular* tabularx tabulary wrapfigure wraptable list"),
]);
const FORMULA_ENVIRONMENT =
  /^(?:equation|align|alignat|flalign|eqnarray|gather|multline|displaymath|math)\*?$/;
/** The commands that make a heading, from the highest level to the lowest. */
const HEADINGS = [
  "part",
  "chapter",
  "section",
  "subsection",
  "subsubsection",
  "paragraph",
  "subparagraph",
  "frametitle",
];
/** Matches the name of a command whose argument is document metadata, such as `author`. */
const FIELD = /^(?:title|subtitle|author|date|keywords?)$/i;
/**
 * Matches a footnote or an institute's mark inside a title or an author's name, such as `\thanks{Funded by
 * X}`.
 */
const MARK_IN_FIELD = /\\(?:thanks|footnote|inst)\{(?:[^{}]|\{[^{}]*\})*\}/g;
/** Matches the start of an author's affiliation, such as `\\` or `\email`, which is where the name ends. */
const AFFILIATION = /\\\\|\\(?:IEEEauthorblockA|affil\w*|email)\b/;
/** Matches the name of a siunitx command. Its units are themselves commands, as in `\SI{3}{\metre}`. */
const QUANTITY = /^(?:SI|qty|si|unit)$/;
const NOTE = /^(?:footnote|footnotetext|thanks|marginpar)$/;

/**
 * Matches the parts of a source that TeX does not interpret as usual. The alternatives, in order:
 *   - verbatim text: `\begin{verbatim}…\end{verbatim}`, `\verb|x|` or `\url{…}`;
 *   - text that is not typeset as words: `\begin{comment}…`, `\iffalse…\fi`, or all after `\end{document}`;
 *   - `\href{…}` and an escaped character such as `\%`, in which a `%` does not start a comment;
 *   - a comment: `% note`.
 * An unclosed block runs to the end of the source, so that the search takes linear time.
 */
const UNINTERPRETED =
  /\\begin\{([vV]erbatim\*?|lstlisting|minted)\}(?:\[[^\]\n]*\])?(?:\{\w*\})?([^]*?)(?:\\end\{\1\}|$)|\\(?:verb\*?|lstinline)([^a-zA-Z\s{[])(.{0,300}?)\3|\\(?:url|path)\{([^{}\n]*)\}|(\\begin\{(comment|tikzpicture|picture|filecontents\*?|CCSXML)\}[^]*?(?:\\end\{\7\}|$)|\\iffalse\b[^]*?(?:\\(?:fi|else)\b|$)|\\end\{document\}[^]*)|\\href\{[^{}\n]*\}|\\[^]|%.*/g;

/**
 * Removes comments and other untypeset text, and escapes verbatim text so that later steps print it
 * unchanged.
 */
function withoutComments(source: string): string {
  return source.replace(UNINTERPRETED, (whole, ...groups: (string | undefined)[]) => {
    const [, block, , short, address, untypeset] = groups;
    const verbatim = block ?? short ?? address;
    if (verbatim === undefined)
      return untypeset !== undefined || whole[0] === "%" ? keepingLineCount("", whole) : whole;
    return verbatim.replace(/[\\{}$&~]|-(?=-)/g, (character) => {
      if (character === "\\") return "\\textbackslash{}";
      return character === "-" ? "-{}" : `\\${character}{}`;
    });
  });
}

/** Matches a control word (`\emph`), a control symbol (`\%`), a formula's `$` or `$$`, or one of `{ } ~ &`. */
const TOKEN = /\\([a-zA-Z@]+|[^])|\$\$?|[{}~&]/g;
/**
 * Matches the definition of a short macro without parameters, such as `\newcommand{\method}{FastLSA}`, and
 * captures its name and body.
 */
const ABBREVIATION =
  /\\(?:(?:re)?newcommand\*?\s*\{?|def)\\([a-zA-Z]+)\}?\s*\{((?:[^{}\n]|\{[^{}\n]{0,99}\}){1,99})\}/g;
/** Matches glue or a dimension that follows a command without braces, as in `\vskip 2ex` or `\parindent=0pt`. */
const DIMENSION = /(?: ?=? ?-?[\d.]+ ?(?:pt|em|ex|cm|mm|in|bp|pc)\b(?: (?:plus|minus))?)+/y;
/**
 * Matches the six characters around a `}{` that separates two arguments, such as `ne}{tw` in `{one}{two}`.
 * Braces around a single letter, as accents leave in `{é}{è}`, are inside a word and do not match.
 */
const BETWEEN_ARGUMENTS = /^[^{][^{]\}\{[^}][^}]/;
/**
 * Matches what may follow a command's name: a star, a Beamer overlay as in `\only<2->`, or the trim of a
 * table rule as in `\cmidrule(lr)`.
 */
const MODIFIER = /\*?(?:<[\d,+|-]{1,20}>|(?<=rule)\([lr]{1,2}\))?/y;
/**
 * The maximum depth to which nested arguments are typeset by recursion. Deeper ones only have their commands
 * removed.
 */
const MAX_ARGUMENT_DEPTH = 20;

/** Scans a LaTeX source once, and collects the text and the headings that it prints. */
class Typesetter {
  readonly outline: Heading[] = [];
  /** The level of each heading in `outline`. A lower number is a higher rank. */
  readonly levels: number[] = [];
  text: string = "";
  readonly #source: string;
  readonly #fields: FieldCollector;
  readonly #abbreviations: ReadonlyMap<string, string>;
  readonly #depth: number;
  /** Maps the offset of each opening brace or bracket to the offset of the one that closes it. */
  readonly #closings: Map<number, number> = new Map();
  /**
   * The closing math delimiters that the rest of the source is known to lack, so that none is searched for
   * twice.
   */
  readonly #missingDelimiters: Set<string> = new Set();
  #at: number = 0;

  constructor(
    source: string,
    fields: FieldCollector,
    abbreviations: ReadonlyMap<string, string>,
    depth: number = 0,
  ) {
    this.#source = source;
    this.#fields = fields;
    this.#abbreviations = abbreviations;
    this.#depth = depth;
    const open: Record<string, number[]> = { "{": [], "[": [] };
    for (const { 0: character, index } of source.matchAll(/\\[^]|[{}[\]]/g)) {
      if (character === "{" || character === "[") open[character].push(index);
      else if (character.length === 1)
        this.#closings.set(open[character === "}" ? "{" : "["].pop() ?? -1, index);
    }
  }

  run(): this {
    const token = new RegExp(TOKEN);
    const bodyStart = this.#source.indexOf("\\begin{document}");
    for (;;) {
      token.lastIndex = this.#at;
      const found = token.exec(this.#source);
      if (!found) break;
      // The preamble declares the title and the authors. It prints nothing, except for the abstract that some
      // document classes put there.
      const isPrinted = found.index >= bodyStart;
      const between = this.#source.slice(this.#at, found.index);
      this.text +=
        isPrinted && this.#at >= bodyStart ? withPunctuation(between) : keepingLineCount("", between);
      this.#at = token.lastIndex;
      const words = found[1] === undefined ? this.#specialCharacter(found[0]) : this.#command(found[1]);
      this.text += keepingLineCount(
        isPrinted || /^abstract$/i.test(found[1]) ? words : "",
        this.#source.slice(found.index, this.#at),
      );
    }
    this.text += withPunctuation(this.#source.slice(this.#at));
    return this;
  }

  /** Returns the text that one of TeX's special characters prints. A dollar sign consumes its whole formula. */
  #specialCharacter(character: string): string {
    if (character.startsWith("$")) return this.#formula(character);
    // Adjacent arguments, as in `{one}{two}`, are separate texts, so a space is put between them.
    if (character === "}")
      return BETWEEN_ARGUMENTS.test(this.#source.substring(this.#at - 3, this.#at + 3)) ? " " : "";
    return character === "{" ? "" : " ";
  }

  /** Consumes the arguments of a command that need special treatment, and returns the text that it prints. */
  #command(name: string): string {
    if (name === "(" || name === "[") return this.#formula(name === "(" ? "\\)" : "\\]");
    if (name === "\\") this.#takeArgument("[");
    if (/^[^a-zA-Z@]$/.test(name)) {
      if ("\\,;:".includes(name)) return " ";
      return "-/!".includes(name) ? "" : name;
    }
    const abbreviation = this.#abbreviations.get(name);
    if (abbreviation !== undefined) return abbreviation;
    this.#skip(MODIFIER);
    if (name === "item") return this.#typeset(this.#takeArgument("[") ?? "");
    const symbol = symbolOf(name) ?? /^(?:La|Bib)?TeX/.exec(name)?.[0];
    // TeX drops the space that ends a command's name, as in `Stra\ss e`.
    if (symbol !== undefined && this.#source[this.#at] === " " && /\p{L}/u.test(symbol)) this.#at++;
    if (symbol !== undefined) return symbol;
    if (name === "begin" || name === "end") return this.#environment(name, this.#takeArgument("{") ?? "");
    if (QUANTITY.test(name))
      return [this.#takeArgument("{"), name === "SI" || name === "qty" ? this.#takeArgument("{") : ""]
        .join(" ")
        .replaceAll("\\", " ");
    if (/^[gex]?def$|^(?:re)?newcommand$/.test(name) && this.#skip(/\\[a-zA-Z@]+(?:#\d)*/y))
      return this.#skipArguments(1);
    if (this.#skip(DIMENSION)) return "";
    this.#skipArguments(REFERENCE_OR_SETTING.test(name) ? 1 : (UNPRINTED_ARGUMENTS.get(name) ?? 0));
    if (HEADINGS.includes(name)) return this.#heading(name);
    if (FIELD.test(name)) return this.#field(name.toLowerCase(), this.#takeArgument("{") ?? "");
    if (NOTE.test(name)) return ` (${this.#typeset(this.#takeArgument("{") ?? "")})`;
    if (/^abstract$/i.test(name)) return this.#typeset(this.#takeArgument("{") ?? "");
    if (name === "ensuremath") return formulaText(this.#takeArgument("{") ?? "");
    return name === "sout" || name === "st"
      ? STRIKETHROUGH + this.#typeset(this.#takeArgument("{") ?? "") + STRIKETHROUGH
      : "";
  }

  #environment(edge: "begin" | "end", name: string): string {
    if (edge === "end") return " ";
    if (FORMULA_ENVIRONMENT.test(name)) return this.#formula(`\\end{${name}}`);
    // A theorem's optional argument is its name, which is printed. It is told from the options of a float or
    // a list by its initial capital.
    const option = this.#takeArgument("[") ?? "";
    this.#skipArguments(ENVIRONMENT_ARGUMENTS.get(name) ?? 0);
    if (name === "frame") return this.#heading("frametitle");
    return /^(?!H$)\p{Lu}[^=]*$/u.test(option) ? `${this.#typeset(option)} ` : " ";
  }

  /** Consumes a formula up to its `closing` delimiter, and returns its text. Returns "" if it is never closed. */
  #formula(closing: string): string {
    let end = this.#missingDelimiters.has(closing) ? -1 : this.#source.indexOf(closing, this.#at);
    while (closing === "$" && this.#source[end - 1] === "\\") end = this.#source.indexOf(closing, end + 1);
    if (end < 0) {
      this.#missingDelimiters.add(closing);
      return "";
    }
    const formula = this.#source.slice(this.#at, end);
    this.#at = end + closing.length;
    return formulaText(formula);
  }

  #heading(command: string): string {
    const words = this.#typeset(this.#takeArgument("{") ?? "");
    if (words.trim() === "") return words;
    this.levels.push(HEADINGS.indexOf(command));
    this.outline.push({ start: this.text.length, end: this.text.length + words.length });
    return `${words} `;
  }

  /**
   * Records the argument of a command such as `\title` or `\author` as metadata, and returns the text to
   * print. Only the subtitle and the authors, with their affiliations, also stay in the text.
   */
  #field(name: string, argument: string): string {
    const values = name === "author" ? argument.split(/\\[aA]nd\b/) : [argument];
    for (const value of values) {
      const unmarked = value.replace(MARK_IN_FIELD, "").trim();
      const own = name === "author" ? unmarked.split(AFFILIATION)[0] : unmarked;
      this.#fields.add(name.replace(/^keyword$/, "keywords"), this.#typeset(own).replace(/\s+/g, " "));
    }
    return name === "author" || name === "subtitle" ? this.#typeset(argument) : "";
  }

  #typeset(argument: string): string {
    if (this.#depth >= MAX_ARGUMENT_DEPTH) return formulaText(argument);
    return new Typesetter(argument, this.#fields, this.#abbreviations, this.#depth + 1).run().text;
  }

  /**
   * Consumes and returns the next argument, if it starts with `opening`. A brace argument may follow white
   * space, but not an empty line.
   */
  #takeArgument(opening: "{" | "["): string | undefined {
    const gap =
      opening === "{" ? /^[ \t]*\n?[ \t]*/.exec(this.#source.slice(this.#at, this.#at + 80))?.[0] : "";
    const start = this.#at + (gap?.length ?? 0);
    const end = this.#source[start] === opening ? this.#closings.get(start) : undefined;
    if (end === undefined) return undefined;
    this.#at = end + 1;
    return this.#source.slice(start + 1, end);
  }

  /** Skips `count` brace arguments, and any optional arguments before, between and after them. Returns "". */
  #skipArguments(count: number): string {
    for (let taken = 0; taken <= count; taken++) {
      while (this.#takeArgument("[") !== undefined);
      if (taken < count) this.#takeArgument("{");
    }
    return "";
  }

  /** Advances past a sticky `pattern` if it matches at the current position, and returns true if it did. */
  #skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.#source)) return false;
    this.#at = pattern.lastIndex;
    return true;
  }
}

export function readLatex(raw: string, fields: FieldCollector): MarkupText {
  const source = withAccents(withoutComments(raw).replaceAll("\\~{}", "\\textasciitilde{}"));
  const abbreviations = new Map<string, string>();
  for (const [, name, body] of source.matchAll(ABBREVIATION))
    if (!/#|\\(?:begin|end)\b/.test(body) && !HEADINGS.includes(name) && !FIELD.test(name))
      abbreviations.set(name, new Typesetter(body, fields, abbreviations).run().text.slice(0, body.length));
  const { text, outline, levels } = new Typesetter(source, fields, abbreviations).run();
  const [first] = outline;
  const isTitle = isFirstHeadingTitle(levels, first?.start === text.search(/\S/));
  return { text, outline, heading: isTitle ? text.slice(first.start, first.end) : undefined };
}
