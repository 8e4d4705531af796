/** Bytes to text. All text leaves here with no byte-order mark and with `\n` as its only line end. */
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import type * as jschardet from "jschardet";
import { invalidInput, invalidOption, LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { byteChunks, nameOf } from "./bytes.js";
import { formatOf } from "./formats.js";
import { limits, megabytes, overLimit } from "./limits.js";
import { BYTES_PER_CHARACTER, checkHeap, checkMarkup } from "./memory.js";
import { peek } from "./peek.js";

export interface DecodeOptions {
  /** A label of the WHATWG Encoding Standard, such as `windows-1252`. Detected if left out. */
  encoding?: string;
}

/** As much as jschardet reads. */
const HEAD_BYTES = 200_000;

/** jschardet's names that the Encoding Standard spells differently. */
const LABELS: Record<string, string> = {
  ascii: "utf-8",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  "iso8859-16": "iso-8859-16",
  CP874: "windows-874",
  CP932: "shift_jis",
  CP949: "euc-kr",
};

/** Throws unless `encoding` is left out or can be decoded. */
export function checkEncoding(encoding: string | undefined): void {
  if (encoding === undefined || (normalizeEncoding(encoding) ?? "replacement") !== "replacement") {
    return;
  }
  throw invalidOption(
    `${mention("encoding")} ${encoding} is unknown. Use a name such as utf-8, utf-16le, windows-1252 or shift_jis.`,
  );
}

/**
 * jschardet's guess. A web page names its own encoding, and may name any of ISO 8859. In other text, all those for the Latin
 * alphabet but one are left out: they are rare, and a few accents in Windows-1252 are often taken for them.
 */
function guess(head: Buffer, isPage: boolean): string {
  const { chardet } = createRequire(import.meta.url)("jschardet") as typeof jschardet;
  const doubtful = isPage ? [] : [1, 3, 4, 9, 10, 13, 14, 15, 16].map((part) => `iso-8859-${part}`);
  const { MODERN_WEB, LEGACY_ISO } = chardet.EncodingEra;
  const named =
    chardet.detect(head, { encodingEra: MODERN_WEB | LEGACY_ISO, excludeEncodings: ["johab", ...doubtful] })
      .encoding ?? "utf-8";
  return LABELS[named] ?? named;
}

/**
 * The encoding of the input that starts with `head`. One stray byte makes jschardet name a legacy encoding for UTF-8,
 * so text in which most characters outside ASCII are valid UTF-8 is UTF-8, whatever jschardet says.
 */
function detect(head: Buffer, name: string): string {
  // Guessing takes longer than parsing. Only UTF-16 and ISO 2022 can pass for UTF-8, and they hold NUL or ESC.
  const label =
    isUtf8(head) && !head.includes(0) && !head.includes(0x1b)
      ? "utf-8"
      : guess(head, formatOf(name) === "html");
  if (label === "utf-8") return label;
  const wide = head.toString("utf8", 0, HEAD_BYTES).replace(/[\0-\x7f]+/g, "");
  const valid = wide.replaceAll("\ufffd", "").length;
  return valid > 0 && 2 * valid >= wide.length ? "utf-8" : label;
}

/** A function that decodes the successive chunks of the input that starts with `head`. */
function decoderFor(
  head: Buffer,
  name: string,
  { encoding }: DecodeOptions,
): (bytes: Uint8Array, more: boolean) => string {
  checkEncoding(encoding);
  const label = getBOMEncoding(head) ?? encoding ?? detect(head, name);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  return (bytes, more) => {
    let text: string;
    try {
      text = (decoder ??= new TextDecoder(label, { fatal: true })).decode(bytes, { stream: more });
    } catch (cause) {
      throw notText(`${name} cannot be read as ${label} text${placeOfFault(bytes, label)}.`, cause);
    }
    if (text.includes("\0")) refuseNuls(text, name, label);
    return text;
  };
}

/** Says where the first byte is that does not fit the encoding, by the text ahead of it. */
function placeOfFault(bytes: Uint8Array, label: string): string {
  if (normalizeEncoding(label) !== "utf-8") return "";
  if (bytes.length === 0) return ": it ends in the middle of a character";
  // A chunk may start with the last three bytes of a character.
  const text = new TextDecoder(label).decode(bytes).replace(/^\ufffd{1,3}/, "");
  const fault = text.indexOf("\ufffd");
  const before = text
    .slice(Math.max(0, fault - 40), Math.max(0, fault))
    .split("\n")
    .at(-1);
  return before ? `: it has a stray byte after ${JSON.stringify(before.toWellFormed())}` : "";
}

/** A lone NUL inside a text is let through, since some databases export one, and it hides no more than a character. */
function refuseNuls(text: string, name: string, label: string): void {
  if (/[^\P{Cc}\s\0]/u.test(text)) throw notText(`${name} holds binary data, not ${label} text.`);
  if (text !== "\0" && !text.includes("\0\0")) return;
  throw new LatentError(
    "UNREADABLE",
    `Cannot read ${name}: it holds a run of NUL bytes, as a crash or a failed copy leaves. Restore it from a backup.`,
  );
}

function notText(problem: string, cause?: unknown): LatentError {
  const remedy = `If it is text, save it as UTF-8. For a source or a table you can instead give ${mention("encoding")}, such as windows-1252.`;
  return invalidInput(`${problem} ${remedy}`, { cause });
}

function withLineFeeds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\r?\n|\r/g, "\n") : text;
}

/** Decodes a whole file; `name` is its path. */
export function decodeText(bytes: Buffer, name: string, options: DecodeOptions = {}): string {
  checkHeap(name, bytes.length * BYTES_PER_CHARACTER);
  const text = decoderFor(bytes, name, options)(bytes, false);
  checkMarkup(name, text, "text");
  return withLineFeeds(text);
}

/** The text of a file, or of standard input for `-`, as it arrives. Gzip is unpacked. */
export async function* textChunks(path: string, options: DecodeOptions = {}): AsyncGenerator<string> {
  const { head, all, close } = await peek(byteChunks(path), HEAD_BYTES);
  try {
    const decode = decoderFor(Buffer.concat(head), nameOf(path), options);
    let held = "";
    for await (const bytes of all) {
      const text = held + decode(bytes, true);
      held = /\r*$/.exec(text.slice(-2))?.[0] ?? "";
      yield withLineFeeds(text.slice(0, text.length - held.length));
    }
    yield withLineFeeds(held + decode(new Uint8Array(), false));
  } finally {
    await close();
  }
}

/** Joins a stream of text of at most `limit` characters. */
export async function wholeText(
  chunks: AsyncIterable<string>,
  name: string,
  limit: number = limits.textBytes,
  remedy: string = "Split it into smaller files.",
): Promise<string> {
  let text = "";
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > limit) throw overLimit(`${name} is larger than`, megabytes(limit), remedy);
    checkHeap(name, text.length * BYTES_PER_CHARACTER);
  }
  checkMarkup(name, text, "text");
  return text;
}

/** The whole text of a file, or of standard input for `-`. Gzip is unpacked. */
export function readText(path: string, options: DecodeOptions = {}): Promise<string> {
  return wholeText(textChunks(path, options), nameOf(path));
}

export function readStdinText(options: DecodeOptions = {}): Promise<string> {
  return readText("-", options);
}
