import { unzipSync } from "fflate";
import { invalidInput, LatentError } from "../errors.js";
import { megabytes, overLimit } from "./limits.js";

/**
 * The signature of a Compound File, the container of the old .doc and .xls formats. Office also wraps an
 * encrypted file in one.
 */
const COMPOUND_FILE = Buffer.from("d0cf11e0", "hex");

/**
 * Returns the error that reports a zipped document as damaged. A `cause` that is a LatentError is returned
 * unchanged.
 */
export function damagedArchive(path: string, format: string, cause: unknown): LatentError {
  if (cause instanceof LatentError) return cause;
  const message = `${path} is damaged or is no ${format} file. Open it and save it again as ${format}.`;
  return invalidInput(message, { cause });
}

/**
 * Unzips the parts of a document that can contain text, keyed by path. Throws if their declared sizes add up
 * to more than `limit` bytes. fflate keeps no more of a part than its declared size, so a false size cannot
 * evade the limit.
 */
export function textParts(
  bytes: Buffer,
  path: string,
  format: string,
  limit: number,
): Record<string, Uint8Array> {
  if (bytes.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) {
    throw invalidInput(
      `${path} is encrypted or in an old Office format. Save it as ${format} with no password.`,
    );
  }
  let unpacked = 0;
  return unzipSync(bytes, {
    filter: ({ name, size, originalSize }) => {
      if (!/\.(?:xml|rels|opf|x?html?)$/i.test(name)) return false;
      unpacked += Math.max(size, originalSize);
      if (unpacked <= limit) return true;
      throw overLimit(`${path} unpacks to more than`, megabytes(limit), "Split it into smaller files.");
    },
  });
}
