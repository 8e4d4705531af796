import { createHash } from "node:crypto";
import type { SourceRecord } from "./types.js";

/** For a record that has no id: from its source and its content, so that it survives a change to any other record. */
export function derivedId(source: string, { typed: [title, text] }: SourceRecord): string {
  return `${source}#${createHash("sha256").update(`${title}\n${text}`).digest("hex").slice(0, 12)}`;
}

/** The second record with the guessed id `x` is `x#2`, and the second with the derived id `y` is `y-2`. */
export function nthId(id: string, mark: "#" | "-", count: number): string {
  return count === 1 ? id : `${id}${mark}${count}`;
}
