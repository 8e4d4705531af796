// Reads an mbox file as records, one for each message. The file is split before it is decoded, because each
// message has its own charset.
import { invalidInput } from "../../errors.js";
import { byteChunks, displayName } from "../bytes.js";
import { checkRecordLength, lineBatches } from "../lines.js";
import type { FieldChoice, RawRecord } from "./types.js";

export const MAIL_FIELDS: FieldChoice = { id: "message id", title: "title", text: ["text"] };

/**
 * Matches the "From " line that opens a message (RFC 4155), such as `From ann@example.org Fri Mar 1 10:15:00
 * 2024`. A body may contain such a line too, so it counts only if a header line follows.
 */
const SEPARATOR = /^From \S.{0,300} \d?\d:\d\d.{0,20} \d{4}\b/;
const HEADER = /^[\w-]+:/;

/**
 * Streams a file as Latin-1, which maps each byte to one character and back, so its lines can be split as
 * text.
 */
async function* asLatin1(path: string): AsyncGenerator<string> {
  // Old Mac programs end lines with a bare CR. That is assumed if the first chunk has no line feed.
  let endsWithCr: boolean | undefined;
  for await (const chunk of byteChunks(path)) {
    endsWithCr ??= !chunk.includes("\n");
    const text = chunk.toString("latin1");
    yield endsWithCr ? text.replaceAll("\r", "\n") : text;
  }
}

export async function* mailboxRecords(path: string): AsyncGenerator<RawRecord[]> {
  const { readMessage } = await import("../documents/mail.js");
  const name = displayName(path);
  let open: { line: number; lines: string[]; length: number } | undefined;
  const finish = async (): Promise<RawRecord[]> => {
    if (!open) return [];
    const message = await readMessage(
      Buffer.from(open.lines.join("\n"), "latin1"),
      `${name}, line ${open.line},`,
    );
    const { id = "", title, text, metadata } = message;
    return [{ fields: { "message id": id, title, text, ...metadata }, line: open.line }];
  };
  let previous = "";
  for await (const { lines, first } of lineBatches(asLatin1(path), name)) {
    const batch: RawRecord[] = [];
    for (const [at, raw] of lines.entries()) {
      const line = first + at === 1 ? raw.replace(/^\xef\xbb\xbf/, "") : raw;
      if (HEADER.test(line) && SEPARATOR.test(previous)) {
        open?.lines.pop();
        batch.push(...(await finish()));
        open = { line: first + at - 1, lines: [], length: 0 };
      }
      previous = line;
      if (open) {
        // The mbox format escapes a body line that starts with "From " by putting ">" before it. This undoes
        // that.
        open.lines.push(line.replace(/^>(?=>*From )/, ""));
        open.length += line.length;
        checkRecordLength(open.length, name, open.line);
      } else if (line.trim() !== "" && !SEPARATOR.test(line))
        throw invalidInput(
          `${name} is no mailbox: it does not start with a "From " line and a header. Export it again as mbox, or rename one message to .eml.`,
        );
    }
    if (batch.length > 0) yield batch;
  }
  yield await finish();
}

/**
 * Returns true if a file starts like an mbox file. The extension is not enough: Thunderbird and Apple Mail
 * give their mailboxes none, and mailing list archives use .txt.
 */
export async function isMailbox(path: string): Promise<boolean> {
  // Standard input can be read only once, so it cannot be inspected here.
  if (path === "-") return false;
  for await (const start of asLatin1(path)) return startsAsMailbox(start);
  return false;
}

export function startsAsMailbox(start: string): boolean {
  const [first, second = ""] = start.slice(0, 1000).split("\n", 2);
  return SEPARATOR.test(first) && HEADER.test(second);
}
