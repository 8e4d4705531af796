// Names a place in a document, and finds the passage that a name means.
import { invalidOption } from "../../errors.js";
import { mention } from "../../mentions.js";
import { type KeptTopic, TOPIC_ID } from "../../model/kept-topics.js";
import { type DocumentBody, type IndexReader, listedTitle, type Metadata } from "../../model/reader.js";
import { checkOptions, optionNames, wholeNumber } from "../../options.js";
import { hasWords, headingsAbove, type Outline } from "../../text/outline.js";
import type { Span } from "../../text/passages.js";
import type { Snapshot } from "../snapshot.js";

const LONGEST_HEADING = 120;

export interface Place {
  /** In a file: one or the other. Records have neither. */
  readonly line?: number;
  readonly page?: number;
  /** The heading that it stands under, and in an HTML page the fragment that leads there. */
  readonly heading?: string;
  readonly anchor?: string;
  /** In a transcript, the time at which it is spoken, as `HH:MM:SS`. */
  readonly time?: string;
  /** The file, from the working directory. */
  readonly path?: string;
}

const BREAKS = { line: "\n", page: "\f" } as const;

/** A document's headings, without one that only repeats its site's name. */
export function outlineOf(reader: IndexReader, document: DocumentBody): Outline {
  const site = document.title.slice(listedTitle(reader, document).length).replace(/^\s\S+\s/, "");
  const { outline, text } = document;
  return site === ""
    ? outline
    : outline.filter(({ start, end }) => end - start !== site.length || !text.startsWith(site, start));
}

export function placeOf(reader: IndexReader, document: DocumentBody, offset: number): Place {
  const { text, locator } = document;
  if (locator === null) return {};
  let number = 1;
  for (let at = -1; (at = text.indexOf(BREAKS[locator], at + 1)) >= 0 && at < offset;) number++;
  const above = headingsAbove(outlineOf(reader, document), offset);
  const nearest = above.find(hasWords);
  const words = nearest ? text.slice(nearest.start, nearest.end).replace(/\s+/g, " ").trim() : "";
  const heading =
    words.length > LONGEST_HEADING ? `${words.slice(0, LONGEST_HEADING).toWellFormed()}…` : words;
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

/** Offsets into the document's text, as a hit gives them. */
export interface ShowOptions {
  readonly start?: number;
  readonly end?: number;
}

export interface IndexedDocument<Fields = Metadata> extends Place {
  readonly id: string;
  readonly title: string;
  readonly text: string;
  readonly metadata: Fields;
  /** This is the kept topic that the document has, if any. */
  readonly topic?: KeptTopic;
  /** Set, with the place, if the text is only a part of the document's. */
  readonly start?: number;
  readonly end?: number;
}

/** A document; or a part of it, if that is asked for by offsets or by a name that ends in `:LINE`, `:PAGE` or `#ANCHOR`. */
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
    where[0] === ":" ? numbered(document, Number(where.slice(1))) : anchored(document, where.slice(1));
  return part(passagesOver(reader, document, span), span[0]);
}

function numbered({ id, text, locator, outline }: DocumentBody, wanted: number): Span {
  // A transcript's bookmarks have the file's line numbers.
  const cue = outline.find(({ line = 0 }) => line >= Math.max(wanted, 1));
  if (cue) return [cue.start, cue.start];
  if (outline.at(-1)?.line !== undefined) throw invalidOption(`${id} has no speech from line ${wanted} on.`);
  const mark = BREAKS[locator ?? "line"];
  let start = 0;
  let number = 1;
  for (let at; number < wanted && (at = text.indexOf(mark, start)) >= 0; number++) start = at + 1;
  if (number !== wanted) throw invalidOption(`${id} has no ${locator} ${wanted}.`);
  return [start, text.includes(mark, start) ? text.indexOf(mark, start) : text.length];
}

function anchored({ id, outline }: DocumentBody, anchor: string): Span {
  const at = outline.findIndex((heading) => heading.anchor === anchor);
  if (at < 0) throw invalidOption(`${id} has no heading with the anchor ${JSON.stringify(anchor)}.`);
  return [outline[at].start, Math.min(outline[at].until ?? Infinity, outline[at + 1]?.start ?? Infinity)];
}

/** The passage that holds a span, or the passages if it runs over several. */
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
