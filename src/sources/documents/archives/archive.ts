import { limits } from "../../limits.js";
import { damagedArchive, textParts } from "../../zip.js";
import type { Extracted } from "../content.js";

/** The parts (files) of a zipped document, keyed by their paths in the archive. */
export type Parts = Readonly<Record<string, Uint8Array | undefined>>;

/**
 * Unzips a document and passes its parts to `read`. Any error other than a LatentError is reported as a
 * damaged file.
 */
export function readArchive(
  bytes: Buffer,
  name: string,
  format: string,
  read: (parts: Parts) => Extracted,
): Extracted {
  try {
    return read(textParts(bytes, name, format, limits.documentXmlBytes));
  } catch (error) {
    throw damagedArchive(name, format, error);
  }
}
