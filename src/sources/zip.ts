import { unzipSync } from "fflate";
import { invalidInput, LatentError } from "../errors.js";
import { megabytes, overLimit } from "./limits.js";

/** Office wraps an encrypted file in the container of its old .doc and .xls formats. */
const COMPOUND_FILE = Buffer.from("d0cf11e0", "hex");

export function damagedArchive(path: string, format: string, cause: unknown): LatentError {
  if (cause instanceof LatentError) return cause;
  const message = `${path} is damaged or is no ${format} file. Open it and save it again as ${format}.`;
  return invalidInput(message, { cause });
}

/** The parts of a zipped document that can hold text, by their paths. fflate keeps no more of a part than the size that it declares, so they take at most `limit` bytes. */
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
