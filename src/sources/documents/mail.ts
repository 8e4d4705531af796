// One e-mail message. postal-mime decodes its headers, transfer encodings and character sets.
import PostalMime, { type Address, decodeWords, type Email } from "postal-mime";
import { invalidInput } from "../../errors.js";
import { withoutEncodedBlocks } from "../encoded.js";
import type { Fields } from "../json-values.js";
import { commaList } from "./fields.js";
import { readHtml } from "./html/html.js";

const DEEPEST_FORWARD = 5;
const STUB_RATIO = 1.5;

export interface Message {
  /** The Message-ID, without its angle brackets. */
  readonly id: string | undefined;
  readonly title: string;
  readonly text: string;
  readonly metadata: Fields;
}

/** Each as `Name <address>`, so that a condition can match either. */
function mailboxes(addresses: readonly Address[] = []): string[] {
  return addresses
    .flatMap((one) => one.group ?? one)
    .map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address))
    .filter(Boolean);
}

async function parsed(bytes: Uint8Array, name: string): Promise<Email> {
  try {
    return await PostalMime.parse(bytes);
  } catch (cause) {
    throw invalidInput(`${name} cannot be read as mail: ${(cause as Error).message}.`, { cause });
  }
}

/** The plain part, unless the HTML says far more. A newsletter's plain part may only tell the reader to open a browser. */
function bodyOf({ text = "", html }: Email, name: string): string {
  const plain = text.replace(/\[cid:[^\]\s]{1,200}\]/g, "").trim();
  const rich = html ? readHtml(html, name).text : "";
  return rich.length > STUB_RATIO * plain.length ? rich : plain;
}

/** Reads the subject, the body and any forwarded messages. Of other attachments, it takes only the names. */
export async function readMessage(bytes: Uint8Array, name: string, depth: number = 0): Promise<Message> {
  const mail = await parsed(bytes, name);
  const forwarded: string[] = [];
  for (const { mimeType, content } of depth < DEEPEST_FORWARD ? mail.attachments : []) {
    const inner =
      mimeType === "message/rfc822" &&
      (await readMessage(new Uint8Array(content as ArrayBuffer), name, depth + 1));
    if (inner) forwarded.push(inner.title, inner.text);
  }
  const body = [bodyOf(mail, name), ...forwarded].join("\n\n");
  const fields = {
    from: mailboxes(mail.from && [mail.from])[0],
    to: mailboxes(mail.to),
    cc: mailboxes(mail.cc),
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

/** Reads an .eml file. An editor may have put a byte-order mark or empty lines before its header, and old Mac programs end lines with CR alone. */
export async function readMail(bytes: Buffer, name: string): Promise<Message> {
  const typed = bytes.toString("latin1").replace(/^(?:\xef\xbb\xbf)?\s*/, "");
  const message = await readMessage(
    Buffer.from(typed.includes("\n") ? typed : typed.replaceAll("\r", "\n"), "latin1"),
    name,
  );
  if (message.id || message.title || Object.keys(message.metadata).length > 0) return message;
  throw invalidInput(`${name} has no header of a mail message. If it is plain text, rename it to .txt.`);
}
