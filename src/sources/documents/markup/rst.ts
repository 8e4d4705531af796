// Reads reStructuredText, following the Docutils markup specification, with the directives and roles of
// Sphinx.
import { formulaText } from "../../tex.js";
import type { FieldCollector } from "../fields.js";
import { LineWriter, type MarkupText, keepingLineCount } from "./lines.js";

/**
 * Matches a section title's overline or underline, or a transition: one repeated punctuation mark, as in
 * `=====`.
 */
const ADORNMENT = /^([!-/:-@[-`{-~])\1+$/;
/** Matches a border of a grid table (`+---+---+`) or of a simple table (`===  ===`). */
const TABLE_BORDER = /^(?:\+[-=+]+\+|[=-]+(?: +[=-]+)+)$/;
/** Matches a directive, such as `.. image:: map.png`, and captures its name and argument. */
const DIRECTIVE = /^\.\. +([\w:+.-]+?) ?::(?: +(.*)|$)/;
/** Matches a substitution definition, such as `.. |name| replace:: Latent`, and captures its name and text. */
const SUBSTITUTION = /^\.\. +\|([^|\n]{1,60})\| +replace:: +(.{1,200})/gm;
/** Matches a footnote or a citation, such as `.. [1] See below`, and captures its text. */
const FOOTNOTE = /^\.\. +\[[^\]\s]+\](.*)/;
/** Matches a field or a directive's option, such as `:author: Ann Lee`, and captures its name and body. */
const FIELD = /^:([^:`\s][^:`]{0,99}):(?: +(.*)|$)/;

/**
 * Matches the names of the directives that instruct the builder and print no words, such as `toctree` or
 * `automodule`.
 */
const SKIPPED_DIRECTIVE =
  /^(?:toctree|contents|index|include|literalinclude|raw|highlight|(?:\w+:)?(?:currentmodule|module)|default-\w+|role|sectnum|tabularcolumns|auto\w+|test(?:setup|cleanup)|graphviz|(?:code|module|section)author)$/;
const CODE_DIRECTIVE =
  /^(?:code|code-block|sourcecode|doctest|testcode|testoutput|console|ipython|productionlist)$/;
/**
 * Matches the names of the directives whose argument is a file, a class or a condition and is not printed,
 * such as `image`.
 */
const UNPRINTED_ARGUMENT = /^(?:image|figure|only|container|(?:rst-|css)class|ifconfig)$/;

/**
 * Matches inline markup. The alternatives, in order:
 *   - an inline literal: ``code``;
 *   - interpreted text or a hyperlink, capturing its role and text: :ref:`Title <label>`;
 *   - emphasis: *text* or **text**;
 *   - a footnote reference: [1]_;
 *   - a substitution reference: |name|;
 *   - the underscore of a one-word hyperlink reference: Python_;
 *   - a backslash escape: \*.
 */
const INLINE =
  /``(?=\S)([^]{1,500}?)``|(?<![\p{L}\p{N}`])(?::([\w:+.-]{1,40}):)?`([^`]{1,500})`_{0,2}|(?<![^\s('"[-])(\*\*?)(?=[^\s*])([^*]{1,500})(?<=\S)\4(?![\p{L}\p{N}])| ?\[[\w#*.-]{1,40}\]_|(?<!\S)\|(\S[^|\n]{0,60})(?<=\S)\|_{0,2}|(?<=(?<!\S)[\p{L}\p{N}][\p{L}\p{N}.-]{0,60})__?(?![^\s.,;:!?)])|\\(.)/gu;

/** Returns the words that interpreted text or a hyperlink prints, such as `Title` for `Title <target>`. */
function interpretedText(role: string | undefined, text: string): string {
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
        : interpretedText(role, text);
    return keepingLineCount(words ?? "", whole);
  });
}

const indentOf = (line: string): number => line.search(/\S/);

export function readRst(source: string, fields: FieldCollector): MarkupText {
  const lines = source.split("\n").map((line) => line.replaceAll("\t", "        ").trimEnd());
  const substitutions = new Map(Array.from(source.matchAll(SUBSTITUTION), ([, name, text]) => [name, text]));
  const writer = new LineWriter((markup) =>
    inline(markup.replace(/\|([^|\n]{1,60})\|/g, (whole, name: string) => substitutions.get(name) ?? whole)),
  );
  /** The adornment styles of section titles, in order of first use, which defines their levels. */
  const styles: string[] = [];
  let at = 0;
  let hasBody = false;

  /** Consumes and returns the following lines that are empty or indented by more than `indent`. */
  const takeIndented = (indent: number): string[] => {
    const start = at;
    while (at < lines.length && (lines[at] === "" || indentOf(lines[at]) > indent)) at++;
    return lines.slice(start, at);
  };

  const writeDirective = (name: string, argument: string, indent: number): void => {
    if (SKIPPED_DIRECTIVE.test(name)) {
      writer.skip(1 + takeIndented(indent).length);
      return;
    }
    if (name === "math") {
      const formula = formulaText([argument, ...takeIndented(indent)].join("\n").replace(/^ +:\w+:.*/gm, ""));
      for (const line of formula.split("\n")) writer.literal(line);
      return;
    }
    const isCode = CODE_DIRECTIVE.test(name);
    writer.prose(isCode || UNPRINTED_ARGUMENT.test(name) ? "" : argument);
    for (; at < lines.length && indentOf(lines[at]) > indent; at++) {
      const option = FIELD.exec(lines[at].trim());
      if (!option) break;
      const [, key, value = ""] = option;
      if (name === "meta") fields.add(key.split(" ")[0], value);
      writer.prose(/^(?:alt|caption|header|param .*|returns?)$/.test(key) ? value : "");
    }
    if (isCode) for (const line of takeIndented(indent)) writer.literal(line);
  };

  while (at < lines.length) {
    const indent = indentOf(lines[at]);
    const line = lines[at++].trim();
    const nextLine = lines[at] ?? "";
    const directive = DIRECTIVE.exec(line);
    const field = FIELD.exec(line);
    if (line === "" || (ADORNMENT.test(line) && line.length > 2) || TABLE_BORDER.test(line)) writer.skip();
    else if (ADORNMENT.test(nextLine) && nextLine.length >= Math.min(line.length, 4)) {
      const style = nextLine[0] + String(lines[at - 2] === nextLine);
      if (!styles.includes(style)) styles.push(style);
      writer.heading(line, styles.indexOf(style));
      writer.skip();
      at++;
    } else if (directive) writeDirective(directive[1].toLowerCase(), directive[2] ?? "", indent);
    else if (FOOTNOTE.test(line)) writer.prose(line.replace(FOOTNOTE, "$1"));
    // A hyperlink target (`.. _name:`) or an empty comment (`..`) ends at an empty line, so an indented block
    // quote after it is still read.
    else if (/^\.\.(?: _|$)/.test(line) && nextLine === "") writer.skip();
    else if (/^(?:\.\.|__)(?: |$)/.test(line)) writer.skip(1 + takeIndented(indent).length);
    else if (field && !hasBody && indent === 0) {
      // The fields before the first paragraph are the document's metadata. An abstract, a summary or a
      // dedication also stays in the text.
      const value = [field[2] ?? "", ...takeIndented(indent)];
      const isProse = /^(?:abstract|summary|dedication)$/i.test(field[1]);
      fields.add(field[1], inline(value.join(" ").replace(/\s+/g, " ")));
      for (const part of value) writer.prose(isProse ? part : "");
    } else {
      hasBody = true;
      const bullet = /^(?:(?:[-*+•]|#\.|\d{1,4}[.)]) +)*/.exec(line)?.[0] ?? "";
      const text = field ? `${field[1]}: ${field[2] ?? ""}` : line.slice(bullet.length);
      const opensLiteral = text.endsWith("::") && nextLine === "";
      const cells = text.startsWith("|") ? text.replace(/(?<!\S)\|(?!\S)/g, "").replace(/ {2,}/g, " ") : text;
      writer.prose(opensLiteral ? cells.replace(/(?:^| )::$|:$/, "") : cells);
      if (opensLiteral) for (const code of takeIndented(indent + bullet.length)) writer.literal(code);
    }
  }
  return writer.finish();
}
