// Reads one e-mail message. postal-mime decodes its headers, transfer encodings and charsets.
import PostalMime, { type Address, decodeWords, type Email } from "postal-mime";
import { invalidInput } from "../../errors.js";
import { withoutEncodedBlocks } from "../encoded.js";
import type { Fields } from "../json-values.js";
import { commaList } from "./fields.js";
import { readHtml } from "./html/html.js";

/** The maximum depth to which attached (forwarded) messages are read. */
const MAX_FORWARD_DEPTH = 5;
/** A message's HTML body is preferred if its text is more than this many times as long as the plain body. */
const HTML_LENGTH_RATIO = 1.5;

export interface Message {
  /** The Message-ID header, without its angle brackets. */
  readonly id: string | undefined;
  readonly title: string;
  readonly text: string;
  readonly metadata: Fields;
}

/** Formats each address as `Name <address>`, so that a filter can match either part. Groups are expanded. */
function formatAddresses(addresses: readonly Address[] = []): string[] {
  return addresses
    .flatMap((one) => one.group ?? one)
    .map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address))
    .filter(Boolean);
}

async function parseMime(bytes: Uint8Array, name: string): Promise<Email> {
  try {
    return await PostalMime.parse(bytes);
  } catch (cause) {
    throw invalidInput(`${name} cannot be read as mail: ${(cause as Error).message}.`, { cause });
  }
}

/**
 * Returns a message's text/plain body, unless its HTML body has much more text. A newsletter's plain body may
 * only tell the reader to open a browser.
 */
function bodyOf({ text = "", html }: Email, name: string): string {
  // Removes the placeholders of inline images, such as `[cid:image001.png@01D9]`.
  const plain = text.replace(/\[cid:[^\]\s]{1,200}\]/g, "").trim();
  const rich = html ? readHtml(html, name).text : "";
  return rich.length > HTML_LENGTH_RATIO * plain.length ? rich : plain;
}

/** Reads a message's subject, body and forwarded messages. Of other attachments, only the file names are kept. */
export async function readMessage(bytes: Uint8Array, name: string, depth: number = 0): Promise<Message> {
  const mail = await parseMime(bytes, name);
  const forwarded: string[] = [];
  for (const { mimeType, content } of depth < MAX_FORWARD_DEPTH ? mail.attachments : []) {
    const inner =
      mimeType === "message/rfc822" &&
      (await readMessage(new Uint8Array(content as ArrayBuffer), name, depth + 1));
    if (inner) forwarded.push(inner.title, inner.text);
  }
  const body = [bodyOf(mail, name), ...forwarded].join("\n\n");
  const fields = {
    from: formatAddresses(mail.from && [mail.from])[0],
    to: formatAddresses(mail.to),
    cc: formatAddresses(mail.cc),
    date: mail.date,
    labels: commaList(decodeWords(mail.headers.find(({ key }) => key === "x-gmail-labels")?.value ?? "")),
    attachments: mail.attachments.flatMap(({ filename, related }) => (filename && !related ? filename : [])),
  };
  return {
    id: mail.messageId?.replace(/^\s*<|>\s*$/g, ""),
    title: mail.subject ?? "",
    text: withoutEncodedBlocks(body.replace(/\r\n?/g, "\n")).trim(),
    metadata: Object.fromEntries(Object.entries(fields).filter(([, value]) => value?.length)),
  };
}

/**
 * Reads an .eml file. It tolerates a byte-order mark or empty lines before the header, which an editor may
 * add, and the bare CR line endings of old Mac programs.
 */
export async function readMail(bytes: Buffer, name: string): Promise<Message> {
  const raw = bytes.toString("latin1").replace(/^(?:\xef\xbb\xbf)?\s*/, "");
  const message = await readMessage(
    Buffer.from(raw.includes("\n") ? raw : raw.replaceAll("\r", "\n"), "latin1"),
    name,
  );
  if (message.id || message.title || Object.keys(message.metadata).length > 0) return message;
  throw invalidInput(`${name} has no header of a mail message. If it is plain text, rename it to .txt.`);
}
