import { unzipSync } from "fflate";
import { LatentError } from "../errors.js";
import { megabytes, overLimit } from "./limits.js";

/** Office wraps an encrypted file in the container of its old .doc and .xls formats. */
const COMPOUND_FILE = Buffer.from("d0cf11e0", "hex");

export function damagedOffice(path: string, format: string, cause: unknown): LatentError {
  if (cause instanceof LatentError) return cause;
  const message = `${path} is damaged or is no ${format} file. Open it and save it again as ${format}.`;
  return new LatentError("INVALID_INPUT", message, { cause });
}

/** Refuses a DOCX or XLSX file that is encrypted, or whose XML parts declare over `limit` bytes. */
export function checkOfficeZip(bytes: Buffer, path: string, format: string, limit: number): void {
  if (bytes.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) {
    throw new LatentError(
      "INVALID_INPUT",
      `${path} is encrypted or in an old Office format. Save it as ${format} with no password.`,
    );
  }
  let unpacked = 0;
  unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      if (/\.(xml|rels)$/i.test(name)) unpacked += originalSize;
      return false;
    },
  });
  if (unpacked > limit) {
    throw overLimit(`${path} unpacks to more than`, megabytes(limit), "Split it into smaller files.");
  }
}
