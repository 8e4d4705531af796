// Streams the records of JSON and JSON Lines files.
import { invalidInput, LatentError } from "../../errors.js";
import { type Fields, isObject, malformedJson, parseJson } from "../json-values.js";
import { limits, megabytes, overLimit } from "../limits.js";
import { checkRecordLength, lineBatches, type Lines } from "../lines.js";
import { BYTES_PER_CHARACTER, checkHeap } from "../memory.js";
import { chooseByName } from "./choose.js";
import { fieldsNamed, TITLES } from "./names.js";
import type { RawRecord, RecordOptions } from "./types.js";

function rawRecord(value: unknown, name: string, line: number): RawRecord {
  if (isObject(value)) return { fields: value, line };
  if (typeof value === "string") return { fields: { text: value }, line };
  throw invalidInput(`${name}, line ${line}: a record must be an object, such as {"id": "1", "text": "…"}.`);
}

/** Returns true if the first line of a text is a whole JSON value other than an array, and more lines follow. */
export function looksLikeJsonLines(head: string): boolean {
  const [first, second] = head.trimStart().split(/\n\s*/, 2);
  try {
    return Boolean(second) && !Array.isArray(JSON.parse(first));
  } catch {
    return false;
  }
}

export async function* jsonLines(chunks: AsyncIterable<string>, name: string): AsyncGenerator<RawRecord[]> {
  for await (const batch of lineBatches(chunks, name)) yield recordsOfLines(batch, name);
}

export function recordsOfLines({ lines, first }: Lines, name: string): RawRecord[] {
  const batch: RawRecord[] = [];
  lines.forEach((typed, at) => {
    // Trimming also removes the byte-order marks that are left inside files joined with `cat`.
    const source = typed.trim();
    if (source !== "") batch.push(rawRecord(parseJson(source, name, first + at), name, first + at));
  });
  return batch;
}

/** Streams the records of a JSON array, of a series of objects, or of one object that wraps an array. */
export async function* jsonValues(
  chunks: AsyncIterable<string> | string[],
  name: string,
  options: RecordOptions,
): AsyncGenerator<RawRecord[]> {
  const splitter = new JsonSplitter(name);
  const parse = ({ source, line }: JsonPiece): RawRecord =>
    rawRecord(parseJson(source, name, line), name, line);
  let pending: JsonPiece[] = [];
  let count = 0;
  for await (const chunk of chunks) {
    const pieces = splitter.push(chunk);
    count += pieces.length;
    pending = pending.concat(pieces);
    // The first value is held back until a second arrives, because a lone object may be a wrapper around the
    // records.
    if (count > 1) yield pending.splice(0).map(parse);
  }
  splitter.end();
  for (const piece of pending) {
    yield piece.isItem ? [parse(piece)] : unwrap(parse(piece), piece, name, options);
  }
}

/**
 * Returns the records in the array of objects that `outer` wraps, as in `{"items": [{…}, {…}]}`. Returns
 * `outer` itself if it has a text field of its own or no such array, and throws if several arrays qualify.
 */
function unwrap(outer: RawRecord, piece: JsonPiece, name: string, options: RecordOptions): RawRecord[] {
  const textFields = (fields: Fields): string[] => chooseByName(Object.keys(fields), options).text;
  if (textFields(outer.fields).some((field) => typeof outer.fields[field] === "string")) return [outer];
  // Some APIs nest the array one object deeper, as Crossref does in `{"message": {"items": […]}}`.
  const inner = Object.values(outer.fields).filter(isObject).flatMap(Object.entries);
  const [lists, deeper] = [Object.entries(outer.fields), inner].map((entries) =>
    entries.filter(
      (entry): entry is [string, Fields[]] =>
        Array.isArray(entry[1]) && entry[1].length > 0 && entry[1].every(isObject),
    ),
  );
  const isRecord = (fields: Fields): boolean =>
    textFields(fields).length > 0 || fieldsNamed(Object.keys(fields), TITLES).length > 0;
  if (lists.length === 0 && !isRecord(outer.fields))
    lists.push(...deeper.filter(([, list]) => list.some(isRecord)));
  const withText = lists.filter(([, list]) => textFields(list[0]).length > 0);
  const candidates = withText.length > 0 ? withText : lists;
  if (candidates.length === 0) return [outer];
  if (candidates.length > 1) {
    throw new LatentError(
      "AMBIGUOUS_INPUT",
      `${name} holds several lists of records: ${candidates.map(([key]) => key).join(", ")}. Save each in a file of its own.`,
    );
  }
  const [[, list]] = candidates;
  const lines = piece.listLines.find(({ length }) => length === list.length);
  return list.map((fields, at) => ({ fields, line: lines?.[at] ?? outer.line }));
}

/** The source text of one top-level JSON object, or of one item of a top-level array. */
interface JsonPiece {
  source: string;
  line: number;
  isItem: boolean;
  /** For each array directly inside this value, the lines on which that array's objects start. */
  listLines: number[][];
}

/**
 * Splits a stream of JSON into its top-level objects and the items of its top-level arrays, so that an array
 * of any size can be streamed and each record has a line number. It only counts brackets, and JSON.parse
 * validates each piece. Streaming parsers report no line numbers, and refuse the stray commas that this class
 * skips.
 */
class JsonSplitter {
  private line = 1;
  private inList = false;
  private depth = 0;
  private inString = false;
  private isEscaped = false;
  private open: JsonPiece | undefined;

  constructor(private readonly name: string) {}

  push(chunk: string): JsonPiece[] {
    const pieces: JsonPiece[] = [];
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const char = chunk[at];
      if (char === "\n" && this.inString) throw malformedJson(this.name, this.line, "a string is not closed");
      if (char === "\n") this.line++;
      if (!this.open) {
        if (!this.startsPiece(char)) continue;
        this.open = { source: "", line: this.line, isItem: this.inList, listLines: [] };
        start = at;
      }
      if (!this.endsPiece(char, this.open)) continue;
      pieces.push(this.extend(this.open, chunk.slice(start, at + 1)));
      this.open = undefined;
    }
    if (this.open) this.extend(this.open, chunk.slice(start));
    return pieces;
  }

  end(): void {
    if (!this.open && !this.inList) return;
    throw malformedJson(this.name, this.open?.line ?? this.line, "a bracket is never closed");
  }

  private startsPiece(char: string): boolean {
    if (char === "{" || (this.inList && (char === '"' || char === "["))) return true;
    if (char === (this.inList ? "]" : "[")) this.inList = !this.inList;
    else if (char !== "," && char.trim() !== "") {
      throw malformedJson(this.name, this.line, `a record starts with {, not ${char}`);
    }
    return false;
  }

  private endsPiece(char: string, piece: JsonPiece): boolean {
    if (this.isEscaped) this.isEscaped = false;
    else if (char === '"') this.inString = !this.inString;
    else if (this.inString) this.isEscaped = char === "\\";
    else if (char === "}" || char === "]") this.depth--;
    else if (char === "{" || char === "[") {
      if (this.depth === 1 && char === "[") piece.listLines.push([]);
      if (this.depth === 2 && char === "{") piece.listLines.at(-1)?.push(this.line);
      this.depth++;
    }
    return this.depth === 0 && !this.inString;
  }

  private extend(piece: JsonPiece, text: string): JsonPiece {
    piece.source += text;
    checkHeap(this.name, piece.source.length * BYTES_PER_CHARACTER);
    if (piece.isItem) checkRecordLength(piece.source.length, this.name, piece.line);
    else if (piece.source.length > limits.fileBytes) {
      const what = `${this.name}, line ${piece.line}: the object is larger than`;
      throw overLimit(what, megabytes(limits.fileBytes), "Save its records as JSON Lines.");
    }
    return piece;
  }
}
