// What the readers of Org, reStructuredText and AsciiDoc share. Each says what kind of line every line of the source is.
import type { Heading, Outline } from "../../../text/outline.js";
import { countLineFeeds } from "../../lines.js";
import type { FieldCollector } from "../fields.js";

/** A document's words, each on the line where it was typed. */
export interface MarkupText {
  readonly text: string;
  readonly outline: Outline;
  /** The heading that names the document, if it states no title. */
  readonly heading?: string;
}

/** A reader adds the document's own fields to `fields`. `name` is the file's name in messages. */
export type MarkupReader = (source: string, fields: FieldCollector, name: string) => MarkupText;

/** `kept`, followed by the line feeds of the markup that it replaces and that it lacks. */
export function onSameLines(kept: string, markup: string): string {
  return kept + "\n".repeat(Math.max(0, countLineFeeds(markup) - countLineFeeds(kept)));
}

/**
 * The first heading names a document only if it opens it, and is not one section among several.
 * A lower level is a higher rank.
 */
export function namesDocument(levels: readonly number[], opens: boolean): boolean {
  return opens && levels.slice(1).every((level) => level > levels[0]);
}

/** Takes one call for each line of the source. */
export class LineWriter {
  readonly #inline: (markup: string) => string;
  readonly #outline: Heading[] = [];
  readonly #levels: number[] = [];
  #text: string = "";
  /** The lines of the open paragraph. Inline markup may run over several of them. */
  #paragraph: string[] = [];

  /** `inline` turns the markup inside a paragraph into its words. */
  constructor(inline: (markup: string) => string) {
    this.#inline = inline;
  }

  prose(line: string): void {
    if (line.trim() === "") this.skip();
    else this.#paragraph.push(line.trim());
  }

  /** Writes a line as it is, such as a line of code. */
  literal(line: string): void {
    if (this.#paragraph.length > 0) {
      const markup = this.#paragraph.join("\n");
      this.#text += `${onSameLines(this.#inline(markup), markup)}\n`;
      this.#paragraph = [];
    }
    this.#text += `${line.trim()}\n`;
  }

  /** Leaves so many lines empty. */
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
    const isTitle = namesDocument(this.#levels, first?.start === text.search(/\S/));
    return {
      text,
      outline: this.#outline,
      heading: isTitle ? text.slice(first.start, first.end) : undefined,
    };
  }
}

/** Finds the line that closes a block. The lines are listed by their text first, so unclosed blocks take linear time. */
export function closingFinder(
  lines: readonly string[],
): (closing: string, after: number) => number | undefined {
  const places = new Map<string, number[]>();
  for (let at = lines.length - 1; at >= 0; at--) {
    const key = lines[at].trim().toLowerCase();
    if (/^[^\p{L}\p{N}]/u.test(key) && !places.get(key)?.push(at)) places.set(key, [at]);
  }
  return (closing, after) => {
    const later = places.get(closing.toLowerCase()) ?? [];
    while (later.length > 0 && later[later.length - 1] <= after) later.pop();
    return later.at(-1);
  };
}

/** Names the notes that a paragraph links to at its end, where they break no phrase, unless it has their names already. */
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

/** The name of the note that a link's path leads to. A web address, a picture and a folder's front page have none. */
export function noteName(path: string): string | undefined {
  const name = /^(?![a-z][a-z\d+.-]*:)(?:[^#?]*\/)?([^/#?]+)\.(?:md|org)(?:#|::|$)/i.exec(path)?.[1];
  return name === undefined || /^(?:_?index|readme)$/i.test(name) ? undefined : name;
}
