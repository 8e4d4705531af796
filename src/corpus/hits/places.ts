// Converts between offsets in a document's text and locations that a person can use: lines, pages, headings
// and anchors.
import { invalidOption } from "../../errors.js";
import { mention } from "../../mentions.js";
import { type KeptTopic, TOPIC_ID } from "../../model/kept-topics.js";
import { type DocumentBody, type IndexReader, listedTitle, type Metadata } from "../../model/reader.js";
import { checkOptions, optionNames, wholeNumber } from "../../options.js";
import { hasWords, headingsAbove, type Outline } from "../../text/outline.js";
import type { Span } from "../../text/passages.js";
import type { Snapshot } from "../snapshot.js";

const MAX_HEADING_LENGTH = 120;

/**
 * A location in a document that was read from a file. A record (such as a row of a CSV file), or a document
 * added by a program, has none of these fields.
 */
export interface Place {
  /** The line number, from 1. A location in a file has either `line` or `page`. */
  readonly line?: number;
  /** The page number, from 1, in a file that has pages, such as a PDF. */
  readonly page?: number;
  /** The nearest heading above the location, cut to 120 characters. */
  readonly heading?: string;
  /** The URL fragment, without "#", that leads to the location's section of an HTML page. */
  readonly anchor?: string;
  /** In a transcript, the time at which the text is spoken, as `HH:MM:SS`. */
  readonly time?: string;
  /** The path of the file, as it can be opened from the working directory. */
  readonly path?: string;
}

const BREAKS = { line: "\n", page: "\f" } as const;

/** Returns a document's headings, without any that is just the site name with which the document's title ends. */
export function outlineOf(reader: IndexReader, document: DocumentBody): Outline {
  const site = document.title.slice(listedTitle(reader, document).length).replace(/^\s\S+\s/, "");
  const { outline, text } = document;
  return site === ""
    ? outline
    : outline.filter(({ start, end }) => end - start !== site.length || !text.startsWith(site, start));
}

/** Returns the location of an offset in a document's text. It is empty for a record, such as a CSV row. */
export function placeOf(reader: IndexReader, document: DocumentBody, offset: number): Place {
  const { text, locator } = document;
  if (locator === null) return {};
  let number = 1;
  const mark = BREAKS[locator];
  for (let at = text.indexOf(mark); at >= 0 && at < offset; at = text.indexOf(mark, at + 1)) number++;
  const above = headingsAbove(outlineOf(reader, document), offset);
  const nearest = above.find(hasWords);
  const words = nearest ? text.slice(nearest.start, nearest.end).replace(/\s+/g, " ").trim() : "";
  const heading =
    words.length > MAX_HEADING_LENGTH ? `${words.slice(0, MAX_HEADING_LENGTH).toWellFormed()}…` : words;
  const anchor = above.find((one) => one.anchor !== undefined)?.anchor;
  const time = above[0]?.time;
  const path = reader.pathOf(document);
  return {
    [locator]: above[0]?.line ?? number,
    ...(heading && { heading }),
    ...(anchor && { anchor }),
    ...(time && { time }),
    ...(path && { path }),
  };
}

/** The options of `show`, which select a part of the document by offsets such as a hit's `start` and `end`. */
export interface ShowOptions {
  /** The offset in the document's text at which the part starts, in UTF-16 code units. The default is 0. */
  readonly start?: number;
  /** The offset at which the part ends (exclusive). The default is the end of the text. */
  readonly end?: number;
}

/** A document, or a part of one, as `show` returns it. Only a part has a location, such as `line`. */
export interface IndexedDocument<Fields = Metadata> extends Place {
  /** The document's id, even if `show` was given its path. */
  readonly id: string;
  /** The document's title, or "" if it has none. */
  readonly title: string;
  /** The document's stored text, or the part of it that was asked for. */
  readonly text: string;
  /** The document's metadata. */
  readonly metadata: Fields;
  /** The topic that the document is assigned to, if the index stores topics and the document has one. */
  readonly topic?: KeptTopic;
  /** The offset at which `text` starts in the whole text. It is present only if a part was asked for. */
  readonly start?: number;
  /**
   * The offset at which `text` ends (exclusive) in the whole text. It is present only if a part was asked
   * for.
   */
  readonly end?: number;
}

/**
 * Returns a document, or a part of it if `options` has offsets or `name` ends in `:LINE`, `:PAGE` or
 * `#ANCHOR`.
 */
export function show(snapshot: Snapshot, name: string, options: ShowOptions): IndexedDocument {
  const { reader } = snapshot;
  const { start, end } = checkOptions(options, optionNames("start", "end"));
  const [, file, where] = /^(.+)(:\d+|#[^#]+)$/s.exec(String(name)) ?? [];
  const inner = file !== undefined && !reader.documentNamed(name) ? reader.documentNamed(file) : undefined;
  const document = inner?.locator ? inner : snapshot.document(name);
  const { id, title, text } = document;
  const { keptTopics } = reader;
  const topic = keptTopics?.topics.find(
    (one) => one.id === (keptTopics.assignments[document.key] & TOPIC_ID),
  );
  const whole = {
    id,
    title,
    text,
    metadata: JSON.parse(document.metadata) as Metadata,
    ...(topic && { topic: { ...topic } }),
  };
  const part = (span: Span, offset: number): IndexedDocument => ({
    ...{ ...whole, text: text.slice(...span), start: span[0], end: span[1] },
    ...placeOf(reader, document, offset),
  });
  if (start !== undefined || end !== undefined) {
    const from = wholeNumber("start", start ?? 0, 0);
    if (from > text.length)
      throw invalidOption(
        `${mention("start")} is past the end of ${id}, which has ${text.length} characters.`,
      );
    return part([from, Math.min(text.length, wholeNumber("end", end ?? text.length, from))], from);
  }
  if (document !== inner) return whole;
  const span =
    where[0] === ":"
      ? spanOfLineOrPage(document, Number(where.slice(1)))
      : spanOfAnchor(document, where.slice(1));
  return part(passagesOver(reader, document, span), span[0]);
}

function spanOfLineOrPage({ id, text, locator, outline }: DocumentBody, wanted: number): Span {
  // A transcript's stored text is not split into lines as its file is, so its outline (list of headings and
  // cues) records the file's line numbers.
  const cue = outline.find(({ line = 0 }) => line >= Math.max(wanted, 1));
  if (cue) return [cue.start, cue.start];
  if (outline.at(-1)?.line !== undefined) throw invalidOption(`${id} has no speech from line ${wanted} on.`);
  const mark = BREAKS[locator ?? "line"];
  let start = 0;
  let number = 1;
  for (; number < wanted; number++) {
    const at = text.indexOf(mark, start);
    if (at < 0) break;
    start = at + 1;
  }
  if (number !== wanted) throw invalidOption(`${id} has no ${locator} ${wanted}.`);
  return [start, text.includes(mark, start) ? text.indexOf(mark, start) : text.length];
}

function spanOfAnchor({ id, outline }: DocumentBody, anchor: string): Span {
  const at = outline.findIndex((heading) => heading.anchor === anchor);
  if (at < 0) throw invalidOption(`${id} has no heading with the anchor ${JSON.stringify(anchor)}.`);
  return [outline[at].start, Math.min(outline[at].until ?? Infinity, outline[at + 1]?.start ?? Infinity)];
}

/** Widens a span of a document's text to the boundaries of the passages that it overlaps. */
function passagesOver(reader: IndexReader, { key, text }: DocumentBody, [from, to]: Span): Span {
  let start = from;
  let end = Math.min(to, text.length);
  for (let row = reader.owners.indexOf(key); reader.owners[row] === key; row++) {
    const span = reader.span(row);
    if (span[1] > from && span[0] < Math.max(to, from + 1)) {
      start = Math.min(start, span[0]);
      end = Math.max(end, span[1]);
    }
  }
  return [start, end];
}
