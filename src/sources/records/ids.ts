import { createHash } from "node:crypto";
import type { SourceRecord } from "./types.js";

/**
 * Returns an id for a record that has none: its source's name and a hash of its title and text. The id
 * therefore survives a change to any other record.
 */
export function derivedId(source: string, { original: [title, text] }: SourceRecord): string {
  return `${source}#${createHash("sha256").update(`${title}\n${text}`).digest("hex").slice(0, 12)}`;
}

/**
 * Returns a distinct id for the `count`th record with the id `id`. The second is `x#2` if `x` came from a
 * field, and `y-2` if `y` came from `derivedId`.
 */
export function nthId(id: string, mark: "#" | "-", count: number): string {
  return count === 1 ? id : `${id}${mark}${count}`;
}
