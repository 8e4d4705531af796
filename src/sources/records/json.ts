import { LatentError } from "../../errors.js";
import { type Fields, isObject, parseJson } from "../json-values.js";
import { lineBatches } from "../lines.js";
import { chooseByName } from "./choose.js";
import { type JsonPiece, JsonSplitter } from "./json-splitter.js";
import type { RawRecord, RecordOptions } from "./types.js";

function rawRecord(value: unknown, name: string, line: number): RawRecord {
  if (isObject(value)) return { fields: value, line };
  if (typeof value === "string") return { fields: { text: value }, line };
  throw new LatentError(
    "INVALID_INPUT",
    `${name}, line ${line}: a record must be an object, such as {"id": "1", "text": "…"}.`,
  );
}

/** Whether the text starts with a whole record on one line, and more lines follow. */
export function looksLikeJsonLines(head: string): boolean {
  const [first, second] = head.trimStart().split(/\n\s*/, 2);
  try {
    return Boolean(second) && !Array.isArray(JSON.parse(first));
  } catch {
    return false;
  }
}

export async function* jsonLines(chunks: AsyncIterable<string>, name: string): AsyncGenerator<RawRecord[]> {
  for await (const { lines, first } of lineBatches(chunks, name)) {
    const batch: RawRecord[] = [];
    lines.forEach((typed, at) => {
      // Trimming also takes the byte-order marks that files joined by `cat` leave inside.
      const source = typed.trim();
      if (source !== "") batch.push(rawRecord(parseJson(source, name, first + at), name, first + at));
    });
    yield batch;
  }
}

/** The records of a list, of a series of objects, or of one object that wraps a list. */
export async function* jsonValues(
  chunks: AsyncIterable<string> | string[],
  name: string,
  options: RecordOptions,
): AsyncGenerator<RawRecord[]> {
  const splitter = new JsonSplitter(name);
  const parse = ({ source, line }: JsonPiece): RawRecord =>
    rawRecord(parseJson(source, name, line), name, line);
  let held: JsonPiece[] = [];
  let count = 0;
  for await (const chunk of chunks) {
    const pieces = splitter.push(chunk);
    count += pieces.length;
    held = held.concat(pieces);
    // A first object may yet prove to be the only one, and so a wrapper.
    if (count > 1) yield held.splice(0).map(parse);
  }
  splitter.end();
  for (const piece of held) {
    yield piece.isItem ? [parse(piece)] : unwrap(parse(piece), piece, name, options);
  }
}

/** The records in the lists of objects that `outer` holds, or itself if it has a text of its own. */
function unwrap(outer: RawRecord, piece: JsonPiece, name: string, options: RecordOptions): RawRecord[] {
  const textFields = (fields: Fields): string[] => chooseByName(Object.keys(fields), options).text;
  if (textFields(outer.fields).some((field) => typeof outer.fields[field] === "string")) return [outer];
  const lists = Object.entries(outer.fields).filter(
    (entry): entry is [string, Fields[]] =>
      Array.isArray(entry[1]) && entry[1].length > 0 && entry[1].every(isObject),
  );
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
