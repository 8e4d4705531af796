/**
 * Detects character encodings and decodes bytes. Decoded text has no byte-order mark, and its only line
 * ending is the line feed.
 */
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import type * as jschardet from "jschardet";
import { invalidInput, invalidOption, LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { byteChunks, displayName } from "./bytes.js";
import { formatOf } from "./formats.js";
import { limits, megabytes, overLimit } from "./limits.js";
import { BYTES_PER_CHARACTER, checkHeap, checkMarkup } from "./memory.js";
import { peek } from "./peek.js";

/** Options for decoding a text file. */
export interface DecodeOptions {
  /**
   * The file's character encoding, as a label of the WHATWG Encoding Standard, such as `windows-1252`. A
   * byte-order mark overrides it. By default, the encoding is detected from the first 200 kB.
   */
  encoding?: string;
}

/** The number of leading bytes from which the encoding is detected. jschardet reads no more than this. */
const HEAD_BYTES = 200_000;

/** Maps jschardet's encoding names to labels of the WHATWG Encoding Standard, where the two differ. */
const LABELS: Record<string, string> = {
  ascii: "utf-8",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  "iso8859-16": "iso-8859-16",
  CP874: "windows-874",
  CP932: "shift_jis",
  CP949: "euc-kr",
};

/** Throws `INVALID_OPTION` if `encoding` is given and is not the label of an encoding that can be decoded. */
export function checkEncoding(encoding: string | undefined): void {
  if (encoding === undefined || (normalizeEncoding(encoding) ?? "replacement") !== "replacement") {
    return;
  }
  throw invalidOption(
    `${mention("encoding")} ${encoding} is unknown. Use a name such as utf-8, utf-16le, windows-1252 or shift_jis.`,
  );
}

/**
 * Returns jschardet's guess at the encoding. A web page declares its own, which may be any ISO 8859 encoding.
 * For other text, the ISO 8859 Latin encodings other than 8859-2 are excluded: they are rare, and
 * Windows-1252 text with a few accents is often mistaken for them.
 */
function guessEncoding(head: Buffer, isWebPage: boolean): string {
  const { chardet } = createRequire(import.meta.url)("jschardet") as typeof jschardet;
  const excluded = isWebPage ? [] : [1, 3, 4, 9, 10, 13, 14, 15, 16].map((part) => `iso-8859-${part}`);
  const { MODERN_WEB, LEGACY_ISO } = chardet.EncodingEra;
  const named =
    chardet.detect(head, { encodingEra: MODERN_WEB | LEGACY_ISO, excludeEncodings: ["johab", ...excluded] })
      .encoding ?? "utf-8";
  return LABELS[named] ?? named;
}

/**
 * Detects the encoding of the input that starts with `head`. One stray byte makes jschardet name a legacy
 * encoding for UTF-8 text, so its guess is overruled if at least half of the non-ASCII characters are valid
 * UTF-8.
 */
function detectEncoding(head: Buffer, name: string): string {
  // jschardet takes longer than parsing the file, so it is not run on valid UTF-8. UTF-16 and ISO 2022 text
  // can be valid UTF-8 too, but is given away by its NUL or ESC bytes.
  const label =
    isUtf8(head) && !head.includes(0) && !head.includes(0x1b)
      ? "utf-8"
      : guessEncoding(head, formatOf(name) === "html");
  if (label === "utf-8") return label;
  const nonAscii = head.toString("utf8", 0, HEAD_BYTES).replace(/[\0-\x7f]+/g, "");
  const valid = nonAscii.replaceAll("\ufffd", "").length;
  return valid > 0 && 2 * valid >= nonAscii.length ? "utf-8" : label;
}

/**
 * Returns a function that decodes successive chunks of the input that starts with `head`. Its argument `more`
 * is true if further chunks will follow.
 */
function decoderFor(
  head: Buffer,
  name: string,
  { encoding }: DecodeOptions,
): (bytes: Uint8Array, more: boolean) => string {
  checkEncoding(encoding);
  const label = getBOMEncoding(head) ?? encoding ?? detectEncoding(head, name);
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  return (bytes, more) => {
    let text: string;
    try {
      decoder ??= new TextDecoder(label, { fatal: true });
      text = decoder.decode(bytes, { stream: more });
    } catch (cause) {
      throw notTextError(
        `${name} cannot be read as ${label} text${describeInvalidByte(bytes, label)}.`,
        cause,
      );
    }
    if (text.includes("\0")) checkNuls(text, name, label);
    return text;
  };
}

/**
 * Returns the part of an error message that locates the first invalid UTF-8 byte, by quoting the text before
 * it. Returns "" for any other encoding.
 */
function describeInvalidByte(bytes: Uint8Array, label: string): string {
  if (normalizeEncoding(label) !== "utf-8") return "";
  if (bytes.length === 0) return ": it ends in the middle of a character";
  // A chunk may start with up to three continuation bytes of a character from the previous chunk.
  const text = new TextDecoder(label).decode(bytes).replace(/^\ufffd{1,3}/, "");
  const fault = text.indexOf("\ufffd");
  const before = text
    .slice(Math.max(0, fault - 40), Math.max(0, fault))
    .split("\n")
    .at(-1);
  return before ? `: it has a stray byte after ${JSON.stringify(before.toWellFormed())}` : "";
}

/**
 * Throws if a text that contains NUL is binary data or has a run of NULs. A lone NUL inside a text is
 * accepted, because some databases export one, and at most one character can have been lost there.
 */
function checkNuls(text: string, name: string, label: string): void {
  // Matches a control character other than white space and NUL, such as U+0001.
  if (/[^\P{Cc}\s\0]/u.test(text)) throw notTextError(`${name} holds binary data, not ${label} text.`);
  if (text !== "\0" && !text.includes("\0\0")) return;
  throw new LatentError(
    "UNREADABLE",
    `Cannot read ${name}: it holds a run of NUL bytes, as a crash or a failed copy leaves. Restore it from a backup.`,
  );
}

function notTextError(problem: string, cause?: unknown): LatentError {
  const remedy = `If it is text, save it as UTF-8. For a source or a table you can instead give ${mention("encoding")}, such as windows-1252.`;
  return invalidInput(`${problem} ${remedy}`, { cause });
}

/** Converts the line endings CR LF, CR CR LF and CR to LF. */
function normaliseLineEndings(text: string): string {
  return text.includes("\r") ? text.replace(/\r\r?\n|\r/g, "\n") : text;
}

/** Decodes the bytes of a whole file. `name` is the file's path, for messages and to recognise a web page. */
export function decodeText(bytes: Buffer, name: string, options: DecodeOptions = {}): string {
  checkHeap(name, bytes.length * BYTES_PER_CHARACTER);
  const text = decoderFor(bytes, name, options)(bytes, false);
  checkMarkup(name, text, "text");
  return normaliseLineEndings(text);
}

/** Streams the decoded text of a file, or of standard input for `-`. Gzip is decompressed. */
export async function* textChunks(path: string, options: DecodeOptions = {}): AsyncGenerator<string> {
  const { head, all, close } = await peek(byteChunks(path), HEAD_BYTES);
  try {
    const decode = decoderFor(Buffer.concat(head), displayName(path), options);
    // Carriage returns at the end of a chunk are held back, because the next chunk may start with their line
    // feed.
    let pendingReturns = "";
    for await (const bytes of all) {
      const text = pendingReturns + decode(bytes, true);
      pendingReturns = /\r*$/.exec(text.slice(-2))?.[0] ?? "";
      yield normaliseLineEndings(text.slice(0, text.length - pendingReturns.length));
    }
    yield normaliseLineEndings(pendingReturns + decode(new Uint8Array(), false));
  } finally {
    await close();
  }
}

/** Concatenates a stream of text, and throws if it exceeds `limit` characters or would not fit the heap. */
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

/** Reads the whole text of a file, or of standard input for `-`. Gzip is decompressed. */
export function readText(path: string, options: DecodeOptions = {}): Promise<string> {
  return wholeText(textChunks(path, options), displayName(path));
}

export function readStdinText(options: DecodeOptions = {}): Promise<string> {
  return readText("-", options);
}
