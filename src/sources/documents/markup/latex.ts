// A LaTeX source as the words that it prints. Commands are not run: a table says which arguments are no text.
import type { Heading } from "../../../text/outline.js";
import { formulaText, symbolOf, withAccents, withPunctuation } from "../../tex.js";
import type { FieldCollector } from "../fields.js";
import { STRUCK } from "../marks.js";
import { type MarkupText, namesDocument, onSameLines } from "./lines.js";

const counted = (count: number, names: string): [string, number][] =>
  names.split(" ").map((name) => [name, count]);

/** How many of a command's arguments in braces are keys, files or measures. Any further argument is text. */
const UNPRINTED_ARGUMENTS = new Map([
  ...counted(
    1,
    "label index glossary input include includeonly includegraphics includepdf graphicspath lstinputlisting",
  ),
  ...counted(
    1,
    "documentclass usepackage RequirePackage usetheme usecolortheme usetikzlibrary addbibresource",
  ),
  ...counted(
    1,
    "bibliography bibliographystyle bibitem pagestyle thispagestyle pagenumbering selectlanguage",
  ),
  ...counted(
    1,
    "vspace hspace color textcolor colorbox rowcolor cellcolor href hyperlink hypertarget foreignlanguage",
  ),
  ...counted(
    1,
    "cline cmidrule parbox raisebox scalebox rotatebox phantom hphantom vphantom linespread theoremstyle",
  ),
  ...counted(1, "lstset tikzset geometry hyphenation newcounter stepcounter newlength todo texorpdfstring"),
  ...counted(
    2,
    "setlength addtolength setcounter addtocounter rule resizebox multicolumn multirow fontsize newtheorem",
  ),
  ...counted(
    2,
    "newcommand renewcommand providecommand DeclareRobustCommand DeclareMathOperator markboth numberwithin",
  ),
  ...counted(3, "newenvironment renewenvironment definecolor addcontentsline NewDocumentCommand"),
]);
/** Citations and cross references, such as \citep, \parencite and \autoref, print a number. A package's settings print nothing. */
const REFERENCE_OR_SETTING = /cite|(?:setup|opts|options)$|^(?!href|hyperref)\w*ref$/i;
/** The same for the arguments that follow `\begin{…}`. */
const ENVIRONMENT_ARGUMENTS = new Map([
  ...counted(
    1,
    "tabular longtable tabu array minipage multicols subfigure column thebibliography otherlanguage spacing",
  ),
  ...counted(2, "tabular* tabularx tabulary wrapfigure wraptable list"),
]);
const FORMULA_ENVIRONMENT =
  /^(?:equation|align|alignat|flalign|eqnarray|gather|multline|displaymath|math)\*?$/;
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
const FIELD = /^(?:title|subtitle|author|date|keywords?)$/i;
const MARK_IN_FIELD = /\\(?:thanks|footnote|inst)\{(?:[^{}]|\{[^{}]*\})*\}/g;
/** An author's name ends where the address starts. */
const AFFILIATION = /\\\\|\\(?:IEEEauthorblockA|affil\w*|email)\b/;
/** The units of siunitx are spelt as commands. */
const QUANTITY = /^(?:SI|qty|si|unit)$/;
const NOTE = /^(?:footnote|footnotetext|thanks|marginpar)$/;

/**
 * In order: verbatim text in three forms, whose signs are not commands; text that is never typeset; an escaped sign; and a comment.
 * A block that is not closed runs to the end, so that the search takes linear time.
 */
const UNINTERPRETED =
  /\\begin\{([vV]erbatim\*?|lstlisting|minted)\}(?:\[[^\]\n]*\])?(?:\{\w*\})?([^]*?)(?:\\end\{\1\}|$)|\\(?:verb\*?|lstinline)([^a-zA-Z\s{[])(.{0,300}?)\3|\\(?:url|path)\{([^{}\n]*)\}|(\\begin\{(comment|tikzpicture|picture|filecontents\*?|CCSXML)\}[^]*?(?:\\end\{\7\}|$)|\\iffalse\b[^]*?(?:\\(?:fi|else)\b|$)|\\end\{document\}[^]*)|\\href\{[^{}\n]*\}|\\[^]|%.*/g;

/** Removes comments, and escapes verbatim text so that the later steps print it as it is. */
function withoutComments(source: string): string {
  return source.replace(UNINTERPRETED, (whole, ...groups: (string | undefined)[]) => {
    const [, block, , short, address, unread] = groups;
    const verbatim = block ?? short ?? address;
    if (verbatim === undefined)
      return unread !== undefined || whole[0] === "%" ? onSameLines("", whole) : whole;
    return verbatim.replace(/[\\{}$&~]|-(?=-)/g, (sign) =>
      sign === "\\" ? "\\textbackslash{}" : sign === "-" ? "-{}" : `\\${sign}{}`,
    );
  });
}

/** A command or an escaped sign; or a sign that means something to TeX. */
const TOKEN = /\\([a-zA-Z@]+|[^])|\$\$?|[{}~&]/g;
/** A macro with no parameters that stands for a few words, such as the name of a method. */
const ABBREVIATION =
  /\\(?:(?:re)?newcommand\*?\s*\{?|def)\\([a-zA-Z]+)\}?\s*\{((?:[^{}\n]|\{[^{}\n]{0,99}\}){1,99})\}/g;
/** Glue and other measures that follow a command without braces, as in `\vskip 2ex` or `\parindent=0pt`. */
const MEASURE = /(?: ?=? ?-?[\d.]+ ?(?:pt|em|ex|cm|mm|in|bp|pc)\b(?: (?:plus|minus))?)+/y;
/** Braces around one letter, as an accent leaves them, are inside a word. */
const BETWEEN_ARGUMENTS = /^[^{][^{]\}\{[^}][^}]/;
/** A slide's overlay, as in `\only<2->`, and the trim of a table's rule. */
const MODIFIER = /\*?(?:<[\d,+|-]{1,20}>|(?<=rule)\([lr]{1,2}\))?/y;
/** Arguments are printed by recursion, and deeper ones than this only lose their commands. */
const DEEPEST = 20;

/** Steps through a source once, and gathers what it prints. */
class Typesetter {
  readonly outline: Heading[] = [];
  /** The level of each heading. */
  readonly levels: number[] = [];
  text: string = "";
  readonly #source: string;
  readonly #fields: FieldCollector;
  readonly #abbreviations: ReadonlyMap<string, string>;
  readonly #depth: number;
  /** The place of the closing brace or bracket, by that of the opening one. */
  readonly #closings: Map<number, number> = new Map();
  /** The ends of formulas that the rest of the source lacks. */
  readonly #missing: Set<string> = new Set();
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
    for (const { 0: sign, index } of source.matchAll(/\\[^]|[{}[\]]/g)) {
      if (sign === "{" || sign === "[") open[sign].push(index);
      else if (sign.length === 1) this.#closings.set(open[sign === "}" ? "{" : "["].pop() ?? -1, index);
    }
  }

  run(): this {
    const token = new RegExp(TOKEN);
    const bodyStart = this.#source.indexOf("\\begin{document}");
    for (let found; (token.lastIndex = this.#at), (found = token.exec(this.#source));) {
      // The preamble states the title and the authors. It prints nothing, except the abstract that some classes put there.
      const isPrinted = found.index >= bodyStart;
      const between = this.#source.slice(this.#at, found.index);
      this.text += isPrinted && this.#at >= bodyStart ? withPunctuation(between) : onSameLines("", between);
      this.#at = token.lastIndex;
      const words = found[1] === undefined ? this.#sign(found[0]) : this.#command(found[1]);
      this.text += onSameLines(
        isPrinted || /^abstract$/i.test(found[1]) ? words : "",
        this.#source.slice(found.index, this.#at),
      );
    }
    this.text += withPunctuation(this.#source.slice(this.#at));
    return this;
  }

  #sign(sign: string): string {
    if (sign.startsWith("$")) return this.#formula(sign);
    // Two arguments of one command are two texts.
    if (sign === "}")
      return BETWEEN_ARGUMENTS.test(this.#source.substring(this.#at - 3, this.#at + 3)) ? " " : "";
    return sign === "{" ? "" : " ";
  }

  #command(name: string): string {
    if (name === "(" || name === "[") return this.#formula(name === "(" ? "\\)" : "\\]");
    if (name === "\\") this.#take("[");
    if (/^[^a-zA-Z@]$/.test(name)) return "\\,;:".includes(name) ? " " : "-/!".includes(name) ? "" : name;
    const abbreviation = this.#abbreviations.get(name);
    if (abbreviation !== undefined) return abbreviation;
    this.#skip(MODIFIER);
    if (name === "item") return this.#printed(this.#take("[") ?? "");
    const symbol = symbolOf(name) ?? /^(?:La|Bib)?TeX/.exec(name)?.[0];
    // TeX drops the space that ends a command's name, as in `Stra\ss e`.
    if (symbol !== undefined && this.#source[this.#at] === " " && /\p{L}/u.test(symbol)) this.#at++;
    if (symbol !== undefined) return symbol;
    if (name === "begin" || name === "end") return this.#environment(name, this.#take("{") ?? "");
    if (QUANTITY.test(name))
      return [this.#take("{"), name === "SI" || name === "qty" ? this.#take("{") : ""]
        .join(" ")
        .replaceAll("\\", " ");
    if (/^[gex]?def$|^(?:re)?newcommand$/.test(name) && this.#skip(/\\[a-zA-Z@]+(?:#\d)*/y))
      return this.#drop(1);
    if (this.#skip(MEASURE)) return "";
    this.#drop(REFERENCE_OR_SETTING.test(name) ? 1 : (UNPRINTED_ARGUMENTS.get(name) ?? 0));
    if (HEADINGS.includes(name)) return this.#heading(name);
    if (FIELD.test(name)) return this.#field(name.toLowerCase(), this.#take("{") ?? "");
    if (NOTE.test(name)) return ` (${this.#printed(this.#take("{") ?? "")})`;
    if (/^abstract$/i.test(name)) return this.#printed(this.#take("{") ?? "");
    if (name === "ensuremath") return formulaText(this.#take("{") ?? "");
    return name === "sout" || name === "st" ? STRUCK + this.#printed(this.#take("{") ?? "") + STRUCK : "";
  }

  #environment(edge: "begin" | "end", name: string): string {
    if (edge === "end") return " ";
    if (FORMULA_ENVIRONMENT.test(name)) return this.#formula(`\\end{${name}}`);
    // A theorem's option is its name. Others place a float or set up a list.
    const option = this.#take("[") ?? "";
    this.#drop(ENVIRONMENT_ARGUMENTS.get(name) ?? 0);
    if (name === "frame") return this.#heading("frametitle");
    return /^(?!H$)\p{Lu}[^=]*$/u.test(option) ? `${this.#printed(option)} ` : " ";
  }

  #formula(closing: string): string {
    let end = this.#missing.has(closing) ? -1 : this.#source.indexOf(closing, this.#at);
    while (closing === "$" && this.#source[end - 1] === "\\") end = this.#source.indexOf(closing, end + 1);
    if (end < 0) this.#missing.add(closing);
    if (end < 0) return "";
    const formula = this.#source.slice(this.#at, end);
    this.#at = end + closing.length;
    return formulaText(formula);
  }

  #heading(command: string): string {
    const words = this.#printed(this.#take("{") ?? "");
    if (words.trim() === "") return words;
    this.levels.push(HEADINGS.indexOf(command));
    this.outline.push({ start: this.text.length, end: this.text.length + words.length });
    return `${words} `;
  }

  /** The authors stay in the text too, with their addresses, as they are printed. */
  #field(name: string, argument: string): string {
    const values = name === "author" ? argument.split(/\\[aA]nd\b/) : [argument];
    for (const value of values) {
      const unmarked = value.replace(MARK_IN_FIELD, "").trim();
      const own = name === "author" ? unmarked.split(AFFILIATION)[0] : unmarked;
      this.#fields.add(name.replace(/^keyword$/, "keywords"), this.#printed(own).replace(/\s+/g, " "));
    }
    return name === "author" || name === "subtitle" ? this.#printed(argument) : "";
  }

  #printed(argument: string): string {
    if (this.#depth >= DEEPEST) return formulaText(argument);
    return new Typesetter(argument, this.#fields, this.#abbreviations, this.#depth + 1).run().text;
  }

  /** Takes the next argument, if it opens with this sign. One in braces may follow white space, but not an empty line. */
  #take(opening: "{" | "["): string | undefined {
    const gap =
      opening === "{" ? /^[ \t]*\n?[ \t]*/.exec(this.#source.slice(this.#at, this.#at + 80))?.[0] : "";
    const start = this.#at + (gap?.length ?? 0);
    const end = this.#source[start] === opening ? this.#closings.get(start) : undefined;
    if (end === undefined) return undefined;
    this.#at = end + 1;
    return this.#source.slice(start + 1, end);
  }

  /** Passes over so many arguments in braces, and over the optional ones around them. */
  #drop(count: number): string {
    for (let taken = 0; taken <= count; taken++) {
      while (this.#take("[") !== undefined);
      if (taken < count) this.#take("{");
    }
    return "";
  }

  #skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.#source)) return false;
    this.#at = pattern.lastIndex;
    return true;
  }
}

export function readLatex(typed: string, fields: FieldCollector): MarkupText {
  const source = withAccents(withoutComments(typed).replaceAll("\\~{}", "\\textasciitilde{}"));
  const abbreviations = new Map<string, string>();
  for (const [, name, body] of source.matchAll(ABBREVIATION))
    if (!/#|\\(?:begin|end)\b/.test(body) && !HEADINGS.includes(name) && !FIELD.test(name))
      abbreviations.set(name, new Typesetter(body, fields, abbreviations).run().text.slice(0, body.length));
  const { text, outline, levels } = new Typesetter(source, fields, abbreviations).run();
  const [first] = outline;
  const isTitle = namesDocument(levels, first?.start === text.search(/\S/));
  return { text, outline, heading: isTitle ? text.slice(first.start, first.end) : undefined };
}
