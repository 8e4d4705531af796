// A mailbox as records, one for each message. It is split as bytes, since each message has a character set of its own.
import { invalidInput } from "../../errors.js";
import { byteChunks, nameOf } from "../bytes.js";
import { checkRecordLength, lineBatches } from "../lines.js";
import type { FieldChoice, RawRecord } from "./types.js";

export const MAIL_FIELDS: FieldChoice = { id: "message id", title: "title", text: ["text"] };

/** A message opens with a line that has the sender and a time (RFC 4155), and then a header. A body may have a line like the first alone. */
const SEPARATOR = /^From \S.{0,300} \d?\d:\d\d.{0,20} \d{4}\b/;
const HEADER = /^[\w-]+:/;

/** Latin-1 maps each byte to one character and back, so the lines can be handled as text. */
async function* asLatin1(path: string): AsyncGenerator<string> {
  // Old Mac programs end their lines with CR alone.
  let endsWithCr: boolean | undefined;
  for await (const chunk of byteChunks(path)) {
    endsWithCr ??= !chunk.includes("\n");
    const text = chunk.toString("latin1");
    yield endsWithCr ? text.replaceAll("\r", "\n") : text;
  }
}

export async function* mailboxRecords(path: string): AsyncGenerator<RawRecord[]> {
  const { readMessage } = await import("../documents/mail.js");
  const name = nameOf(path);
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
    for (const [at, typed] of lines.entries()) {
      const line = first + at === 1 ? typed.replace(/^\xef\xbb\xbf/, "") : typed;
      if (HEADER.test(line) && SEPARATOR.test(previous)) {
        open?.lines.pop();
        batch.push(...(await finish()));
        open = { line: first + at - 1, lines: [], length: 0 };
      }
      previous = line;
      if (open) {
        // A mailbox puts ">" before each line of a body that starts with "From ".
        open.lines.push(line.replace(/^>(?=>*From )/, ""));
        checkRecordLength((open.length += line.length), name, open.line);
      } else if (line.trim() !== "" && !SEPARATOR.test(line))
        throw invalidInput(
          `${name} is no mailbox: it does not start with a "From " line and a header. Export it again as mbox, or rename one message to .eml.`,
        );
    }
    if (batch.length > 0) yield batch;
  }
  yield await finish();
}

/** Whether a file starts as a mailbox does. Thunderbird and Apple Mail give theirs no extension, and list archives use .txt. */
export async function isMailbox(path: string): Promise<boolean> {
  // Standard input can be read only once.
  if (path === "-") return false;
  for await (const start of asLatin1(path)) return startsAsMailbox(start);
  return false;
}

export function startsAsMailbox(start: string): boolean {
  const [first, second = ""] = start.slice(0, 1000).split("\n", 2);
  return SEPARATOR.test(first) && HEADER.test(second);
}
