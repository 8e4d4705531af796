// Helpers that the readers of markup languages share. Every reader keeps each word on its source line, so
// that a hit can be reported by the file's own line number.
import { appendTo } from "../../../arrays.js";
import type { Heading, Outline } from "../../../text/outline.js";
import { countLineFeeds } from "../../lines.js";
import type { FieldCollector } from "../fields.js";

/** The text of a document without its markup, with each word on the same line as in the source. */
export interface MarkupText {
  readonly text: string;
  readonly outline: Outline;
  /** The heading to use as the title if the document declares none. */
  readonly heading?: string;
}

/**
 * A reader of one markup language. It adds the metadata that it finds to `fields`. `name` names the file in
 * messages.
 */
export type MarkupReader = (source: string, fields: FieldCollector, name: string) => MarkupText;

/**
 * Returns `kept`, the text that replaces `markup`, padded with line feeds so that later text keeps its line
 * numbers.
 */
export function keepingLineCount(kept: string, markup: string): string {
  return kept + "\n".repeat(Math.max(0, countLineFeeds(markup) - countLineFeeds(kept)));
}

/**
 * Returns true if the first heading is the document's title: it `opens` the document, and outranks every
 * other heading. `levels` has the level of each heading, where a lower number is a higher rank.
 */
export function isFirstHeadingTitle(levels: readonly number[], opens: boolean): boolean {
  return opens && levels.slice(1).every((level) => level > levels[0]);
}

/**
 * Builds the text and the outline of an Org, reStructuredText or AsciiDoc document. The reader makes one call
 * for each source line, so line numbers are preserved.
 */
export class LineWriter {
  readonly #inline: (markup: string) => string;
  readonly #outline: Heading[] = [];
  readonly #levels: number[] = [];
  #text: string = "";
  /** The lines of the current paragraph. They are converted together, because inline markup may span lines. */
  #paragraph: string[] = [];

  /** `inline` converts the inline markup of a paragraph or a heading to plain text. */
  constructor(inline: (markup: string) => string) {
    this.#inline = inline;
  }

  prose(line: string): void {
    if (line.trim() === "") this.skip();
    else this.#paragraph.push(line.trim());
  }

  /** Ends the current paragraph, and writes a line without interpreting its markup, as for a line of code. */
  literal(line: string): void {
    if (this.#paragraph.length > 0) {
      const markup = this.#paragraph.join("\n");
      this.#text += `${keepingLineCount(this.#inline(markup), markup)}\n`;
      this.#paragraph = [];
    }
    this.#text += `${line.trim()}\n`;
  }

  /** Writes the given number of empty lines, in place of source lines that print nothing. */
  skip(lines: number = 1): void {
    for (let line = 0; line < lines; line++) this.literal("");
  }

  heading(markup: string, level: number): void {
    const words = this.#inline(markup).trim();
    this.literal(words);
    if (words === "") return;
    const end = this.#text.length - 1;
    this.#outline.push({ start: end - words.length, end });
    this.#levels.push(level);
  }

  finish(): MarkupText {
    this.skip();
    const text = this.#text.slice(0, -2);
    const [first] = this.#outline;
    const isTitle = isFirstHeadingTitle(this.#levels, first?.start === text.search(/\S/));
    return {
      text,
      outline: this.#outline,
      heading: isTitle ? text.slice(first.start, first.end) : undefined,
    };
  }
}

/**
 * Returns a function that finds the first line after line `after` whose text is a block's `closing`
 * delimiter. Calls must come in document order. The lines are indexed by their text, so that an unclosed
 * block does not cost a scan to the end.
 */
export function closingFinder(
  lines: readonly string[],
): (closing: string, after: number) => number | undefined {
  const lineNumbers = new Map<string, number[]>();
  for (let at = lines.length - 1; at >= 0; at--) {
    const key = lines[at].trim().toLowerCase();
    if (!/^[^\p{L}\p{N}]/u.test(key)) continue;
    appendTo(lineNumbers, key, at);
  }
  return (closing, after) => {
    const later = lineNumbers.get(closing.toLowerCase()) ?? [];
    while (later.length > 0 && later[later.length - 1] <= after) later.pop();
    return later.at(-1);
  };
}

/**
 * Appends the names of the notes that a paragraph links to, as in `… → Packing list`. They go at the end,
 * where they split no phrase. A name is omitted if the paragraph already contains all its words.
 */
export function withLinkTargets(paragraph: string, targets: readonly string[]): string {
  if (targets.length === 0) return paragraph;
  const plain = (text: string): string =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, " ")
      .trim();
  const words = new Set(plain(paragraph).split(" "));
  const missing = [...new Set(targets)].filter((target) =>
    plain(target)
      .split(" ")
      .some((word) => word !== "" && !words.has(word)),
  );
  if (missing.length === 0) return paragraph;
  const text = paragraph.trimEnd();
  return `${text} → ${missing.join(", ")}${paragraph.slice(text.length)}`;
}

/**
 * Returns the name of the note that a link's path leads to, such as `plan` for `notes/plan.md#goals`. Returns
 * undefined for a URL, for a file other than Markdown or Org, and for a folder's index or README.
 */
export function noteName(path: string): string | undefined {
  const name = /^(?![a-z][a-z\d+.-]*:)(?:[^#?]*\/)?([^/#?]+)\.(?:md|org)(?:#|::|$)/i.exec(path)?.[1];
  return name === undefined || /^(?:_?index|readme)$/i.test(name) ? undefined : name;
}
