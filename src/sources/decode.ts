/** Bytes to text. All text leaves here with no byte-order mark and with `\n` as its only line end. */
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { chardet } from "jschardet";
import { invalidInput, invalidOption, type LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { byteChunks, nameOf } from "./bytes.js";
import { formatOf } from "./formats.js";
import { limits, megabytes, overLimit } from "./limits.js";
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

/**
 * The encodings to detect. A web page names its own, and may name any of ISO 8859. In other text, all those for the Latin
 * alphabet but one are left out: they are rare, and a few accents in Windows-1252 are often taken for them.
 */
function candidates(isPage: boolean): Parameters<typeof chardet.detect>[1] {
  const doubtful = isPage ? [] : [1, 3, 4, 9, 10, 13, 14, 15, 16].map((part) => `iso-8859-${part}`);
  const { MODERN_WEB, LEGACY_ISO } = chardet.EncodingEra;
  return { encodingEra: MODERN_WEB | LEGACY_ISO, excludeEncodings: ["johab", ...doubtful] };
}

/** Throws unless `encoding` is left out or can be decoded. */
export function checkEncoding(encoding: string | undefined): void {
  if (encoding === undefined || (normalizeEncoding(encoding) ?? "replacement") !== "replacement") {
    return;
  }
  throw invalidOption(
    `${mention("encoding")} ${encoding} is unknown. Use a name such as utf-8, utf-16le, windows-1252 or shift_jis.`,
  );
}

/** A function that decodes the successive chunks of the input that starts with `head`. */
function decoderFor(
  head: Buffer,
  name: string,
  { encoding }: DecodeOptions,
): (bytes: Uint8Array, more: boolean) => string {
  checkEncoding(encoding);
  const named =
    getBOMEncoding(head) ??
    encoding ??
    chardet.detect(head, candidates(formatOf(name) === "html")).encoding ??
    "utf-8";
  const label = LABELS[named] ?? named;
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  return (bytes, more) => {
    let text: string;
    try {
      text = (decoder ??= new TextDecoder(label, { fatal: true })).decode(bytes, { stream: more });
    } catch (cause) {
      throw notText(`${name} cannot be read as ${label} text.`, cause);
    }
    if (text.includes("\0") && /[^\P{Cc}\s\0]/u.test(text))
      throw notText(`${name} holds binary data, not ${label} text.`);
    return text;
  };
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
  const decode = decoderFor(bytes, name, options);
  return withLineFeeds(decode(bytes, false));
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
  }
  return text;
}

/** The whole text of a file, or of standard input for `-`. Gzip is unpacked. */
export function readText(path: string, options: DecodeOptions = {}): Promise<string> {
  return wholeText(textChunks(path, options), nameOf(path));
}

export function readStdinText(options: DecodeOptions = {}): Promise<string> {
  return readText("-", options);
}
