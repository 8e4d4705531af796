import { limits } from "../../limits.js";
import { damagedArchive, textParts } from "../../zip.js";
import type { Extracted } from "../content.js";

/** The parts of a zipped document, by their paths. */
export type Parts = Readonly<Record<string, Uint8Array | undefined>>;

/** Unpacks a zipped document for its reader. Any error of the reader that is no LatentError means that the file is damaged. */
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
