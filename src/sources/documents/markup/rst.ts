// reStructuredText, after the Docutils markup specification, with the directives and roles of Sphinx.
import { formulaText } from "../../tex.js";
import type { FieldCollector } from "../fields.js";
import { LineWriter, type MarkupText, onSameLines } from "./lines.js";

/** The line over or under a section's title, or a transition. */
const ADORNMENT = /^([!-/:-@[-`{-~])\1+$/;
const TABLE_BORDER = /^(?:\+[-=+]+\+|[=-]+(?: +[=-]+)+)$/;
const DIRECTIVE = /^\.\. +([\w:+.-]+?) ?::(?: +(.*)|$)/;
const SUBSTITUTION = /^\.\. +\|([^|\n]{1,60})\| +replace:: +(.{1,200})/gm;
const FOOTNOTE = /^\.\. +\[[^\]\s]+\](.*)/;
const FIELD = /^:([^:`\s][^:`]{0,99}):(?: +(.*)|$)/;

/** These directives give the builder orders, and show no words. */
const UNREAD_DIRECTIVE =
  /^(?:toctree|contents|index|include|literalinclude|raw|highlight|(?:\w+:)?(?:currentmodule|module)|default-\w+|role|sectnum|tabularcolumns|auto\w+|test(?:setup|cleanup)|graphviz|(?:code|module|section)author)$/;
const CODE_DIRECTIVE =
  /^(?:code|code-block|sourcecode|doctest|testcode|testoutput|console|ipython|productionlist)$/;
/** The argument of these is a file, a class or a condition. */
const UNREAD_ARGUMENT = /^(?:image|figure|only|container|(?:rst-|css)class|ifconfig)$/;

/**
 * In order: a literal; interpreted text or a link, with its role and its text; emphasis; a footnote's mark; a substitution;
 * a reference by one word; and an escaped sign.
 */
const INLINE =
  /``(?=\S)([^]{1,500}?)``|(?<![\p{L}\p{N}`])(?::([\w:+.-]{1,40}):)?`([^`]{1,500})`_{0,2}|(?<![^\s('"[-])(\*\*?)(?=[^\s*])([^*]{1,500})(?<=\S)\4(?![\p{L}\p{N}])| ?\[[\w#*.-]{1,40}\]_|(?<!\S)\|(\S[^|\n]{0,60})(?<=\S)\|_{0,2}|(?<=(?<!\S)[\p{L}\p{N}][\p{L}\p{N}.-]{0,60})__?(?![^\s.,;:!?)])|\\(.)/gu;

function interpreted(role: string | undefined, text: string): string {
  if (role === "math") return formulaText(text);
  const label = /^([^]*\S)\s+<[^<>]*>$/.exec(text)?.[1] ?? text.replace(/^<[a-z]+:[^<>]*>$/, "");
  return role === "pep" || role === "rfc" ? `${role.toUpperCase()} ${label}` : label.replace(/^[~!]\.?/, "");
}

function inline(markup: string): string {
  return markup.replace(INLINE, (whole, ...groups: (string | undefined)[]) => {
    const [literal, role, text, , emphasised, substitution, escaped] = groups;
    const words =
      text === undefined
        ? (literal ?? emphasised ?? substitution ?? escaped?.trim())
        : interpreted(role, text);
    return onSameLines(words ?? "", whole);
  });
}

const indentOf = (line: string): number => line.search(/\S/);

export function readRst(source: string, fields: FieldCollector): MarkupText {
  const lines = source.split("\n").map((line) => line.replaceAll("\t", "        ").trimEnd());
  const substitutions = new Map(Array.from(source.matchAll(SUBSTITUTION), ([, name, text]) => [name, text]));
  const writer = new LineWriter((markup) =>
    inline(markup.replace(/\|([^|\n]{1,60})\|/g, (whole, name: string) => substitutions.get(name) ?? whole)),
  );
  /** The styles of adornment, in the order of their first use, which is the order of the levels. */
  const styles: string[] = [];
  let at = 0;
  let hasBody = false;

  /** Takes the lines that follow and are empty or indented further than this. */
  const takeIndented = (indent: number): string[] => {
    const start = at;
    while (at < lines.length && (lines[at] === "" || indentOf(lines[at]) > indent)) at++;
    return lines.slice(start, at);
  };

  const writeDirective = (name: string, argument: string, indent: number): void => {
    if (UNREAD_DIRECTIVE.test(name)) return writer.skip(1 + takeIndented(indent).length);
    if (name === "math") {
      const formula = formulaText([argument, ...takeIndented(indent)].join("\n").replace(/^ +:\w+:.*/gm, ""));
      return formula.split("\n").forEach((line) => writer.literal(line));
    }
    const isCode = CODE_DIRECTIVE.test(name);
    writer.prose(isCode || UNREAD_ARGUMENT.test(name) ? "" : argument);
    for (
      let option;
      at < lines.length && indentOf(lines[at]) > indent && (option = FIELD.exec(lines[at].trim()));
      at++
    ) {
      const [, key, value = ""] = option;
      if (name === "meta") fields.add(key.split(" ")[0], value);
      writer.prose(/^(?:alt|caption|header|param .*|returns?)$/.test(key) ? value : "");
    }
    if (isCode) for (const line of takeIndented(indent)) writer.literal(line);
  };

  while (at < lines.length) {
    const indent = indentOf(lines[at]);
    const line = lines[at++].trim();
    const under = lines[at] ?? "";
    const directive = DIRECTIVE.exec(line);
    const field = FIELD.exec(line);
    if (line === "" || (ADORNMENT.test(line) && line.length > 2) || TABLE_BORDER.test(line)) writer.skip();
    else if (ADORNMENT.test(under) && under.length >= Math.min(line.length, 4)) {
      const style = under[0] + String(lines[at - 2] === under);
      if (!styles.includes(style)) styles.push(style);
      writer.heading(line, styles.indexOf(style));
      writer.skip();
      at++;
    } else if (directive) writeDirective(directive[1].toLowerCase(), directive[2] ?? "", indent);
    else if (FOOTNOTE.test(line)) writer.prose(line.replace(FOOTNOTE, "$1"));
    // A target or an empty comment ends at an empty line, and leaves an indented quotation after it alone.
    else if (/^\.\.(?: _|$)/.test(line) && under === "") writer.skip();
    else if (/^(?:\.\.|__)(?: |$)/.test(line)) writer.skip(1 + takeIndented(indent).length);
    else if (field && !hasBody && indent === 0) {
      // The fields ahead of the first paragraph describe the document. Its abstract is also text.
      const value = [field[2] ?? "", ...takeIndented(indent)];
      const isProse = /^(?:abstract|summary|dedication)$/i.test(field[1]);
      fields.add(field[1], inline(value.join(" ").replace(/\s+/g, " ")));
      for (const part of value) writer.prose(isProse ? part : "");
    } else {
      hasBody = true;
      const bullet = /^(?:(?:[-*+•]|#\.|\d{1,4}[.)]) +)*/.exec(line)?.[0] ?? "";
      const text = field ? `${field[1]}: ${field[2] ?? ""}` : line.slice(bullet.length);
      const opensLiteral = text.endsWith("::") && under === "";
      const cells = text.startsWith("|") ? text.replace(/(?<!\S)\|(?!\S)/g, "").replace(/ {2,}/g, " ") : text;
      writer.prose(opensLiteral ? cells.replace(/(?:^| )::$|:$/, "") : cells);
      if (opensLiteral) for (const code of takeIndented(indent + bullet.length)) writer.literal(code);
    }
  }
  return writer.finish();
}
