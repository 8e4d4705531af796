import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { invalidInput, LatentError } from "../errors.js";
import { megabytes, overLimit } from "./limits.js";

/** Office wraps an encrypted file in the container of its old .doc and .xls formats. */
const COMPOUND_FILE = Buffer.from("d0cf11e0", "hex");

export function damagedOffice(path: string, format: string, cause: unknown): LatentError {
  if (cause instanceof LatentError) return cause;
  const message = `${path} is damaged or is no ${format} file. Open it and save it again as ${format}.`;
  return invalidInput(message, { cause });
}

/** Returns a part's new text, or undefined to leave it. */
export type PartEditor = (part: string, xml: () => string) => string | undefined;

/**
 * A DOCX or XLSX file cut down to its XML parts, stored without compression. fflate keeps no more
 * of a part than the size it declares, so the parser that reads the result gets at most `limit` bytes.
 */
export function officeXml(
  bytes: Buffer,
  path: string,
  format: string,
  limit: number,
  edit: PartEditor,
): Buffer {
  if (bytes.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) {
    throw invalidInput(
      `${path} is encrypted or in an old Office format. Save it as ${format} with no password.`,
    );
  }
  let unpacked = 0;
  const parts = unzipSync(bytes, {
    filter: ({ name, size, originalSize }) => {
      if (!/\.(xml|rels)$/i.test(name)) return false;
      unpacked += Math.max(size, originalSize);
      if (unpacked <= limit) return true;
      throw overLimit(`${path} unpacks to more than`, megabytes(limit), "Split it into smaller files.");
    },
  });
  for (const [part, content] of Object.entries(parts)) {
    const edited = edit(part, () => strFromU8(content));
    if (edited !== undefined) parts[part] = strToU8(edited);
  }
  const stored = zipSync(parts, { level: 0 });
  return Buffer.from(stored.buffer, stored.byteOffset, stored.length);
}
