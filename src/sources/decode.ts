/** Bytes to text. All text leaves here with no byte-order mark and with `\n` as its only line end. */
import { isUtf8 } from "node:buffer";
import { TextDecoder, getBOMEncoding, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { LatentError } from "../errors.js";
import { byteChunks, nameOf } from "./bytes.js";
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
  CP874: "windows-874",
  CP932: "shift_jis",
  CP949: "euc-kr",
};

/** Exports leave a stray NUL here and there. More than one in fifty is UTF-16, or no text at all. */
function hasManyNuls(data: Buffer | string): boolean {
  let count = 0;
  for (let at = data.indexOf("\0"); at >= 0; at = data.indexOf("\0", at + 1)) {
    if (++count > Math.max(1, data.length / 50)) return true;
  }
  return false;
}

/** Valid UTF-8 is taken as it is, which spares nearly every file the detector's cost and doubt. */
async function detect(head: Buffer): Promise<string> {
  if (isUtf8(head) && !hasManyNuls(head)) return "utf-8";
  const { chardet } = await import("jschardet");
  const { encoding } = chardet.detect(head, { encodingEra: chardet.EncodingEra.MODERN_WEB });
  return encoding === null ? "utf-8" : (LABELS[encoding] ?? encoding);
}

/** Throws unless `encoding` is left out or can be decoded. */
export function checkEncoding(encoding: string | undefined): void {
  if (encoding === undefined || (normalizeEncoding(encoding) ?? "replacement") !== "replacement") {
    return;
  }
  throw new LatentError(
    "INVALID_OPTION",
    `--encoding ${encoding} is unknown. Use a name such as utf-8, utf-16le, windows-1252 or shift_jis.`,
  );
}

/** A function that decodes the successive chunks of the input that starts with `head`. */
async function decoderFor(
  head: Buffer,
  name: string,
  { encoding }: DecodeOptions,
): Promise<(bytes: Uint8Array, more: boolean) => string> {
  checkEncoding(encoding);
  const label = getBOMEncoding(head) ?? encoding ?? (await detect(head));
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  return (bytes, more) => {
    let text: string;
    try {
      text = (decoder ??= new TextDecoder(label, { fatal: true })).decode(bytes, { stream: more });
    } catch (cause) {
      throw notText(`${name} cannot be read as ${label} text.`, cause);
    }
    if (!text.includes("\0")) return text;
    if (hasManyNuls(text) || /[^\P{Cc}\s\0]/u.test(text)) {
      throw notText(`${name} holds binary data, not ${label} text.`);
    }
    return text.replaceAll("\0", "");
  };
}

function notText(problem: string, cause?: unknown): LatentError {
  const remedy = "If it is text, name its encoding with --encoding, such as windows-1252.";
  return new LatentError("INVALID_INPUT", `${problem} ${remedy}`, { cause });
}

function withLineFeeds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\r?\n|\r/g, "\n") : text;
}

/** Decodes a whole file; `name` is for messages. */
export async function decodeText(bytes: Buffer, name: string, options: DecodeOptions = {}): Promise<string> {
  const decode = await decoderFor(bytes, name, options);
  return withLineFeeds(decode(bytes, false));
}

/** The text of a file, or of standard input for `-`, as it arrives. Gzip is unpacked. */
export async function* textChunks(path: string, options: DecodeOptions = {}): AsyncGenerator<string> {
  const { head, ended, all, close } = await peek(byteChunks(path), HEAD_BYTES);
  try {
    const start = Buffer.concat(head);
    // A head that stops inside a character would not be valid UTF-8.
    const end = ended ? start.length : start.findLastIndex((byte) => byte < 0x80) + 1;
    const decode = await decoderFor(start.subarray(0, end), nameOf(path), options);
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
