import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";

/** Yields an absolute path, and then each of its ancestor folders up to the root. */
export function* pathAndAncestors(path: string): Generator<string, void> {
  let place = path;
  let previous = "";
  while (place !== previous) {
    yield place;
    previous = place;
    place = dirname(place);
  }
}

/** Returns the path itself if it exists, and otherwise its nearest ancestor that does. */
export function nearestExisting(path: string): string | undefined {
  for (const place of pathAndAncestors(path)) if (existsSync(place)) return place;
  return undefined;
}

/**
 * Normalises a path or a path pattern to Unicode NFC, for comparison. A keyboard types ü as one character
 * (NFC), while a disk may store it as u and a combining mark (NFD), as in file names from a Mac.
 */
export function normalisedPath(path: string): string {
  return path.normalize("NFC");
}

/** Respells each existing component of a typed path in the Unicode form (NFC or NFD) that it has on disk. */
export function spelledAsOnDisk(typed: string): string {
  if (typed.normalize("NFD") === normalisedPath(typed) || existsSync(typed)) return typed;
  const names: string[] = [];
  for (const name of typed.replaceAll("/", sep).split(sep)) {
    const folder = names.map((earlier) => earlier + sep).join("");
    const isSame = (other: string): boolean => normalisedPath(other) === normalisedPath(name);
    names.push(existsSync(folder + name) ? name : (namesIn(folder || ".").find(isSame) ?? name));
  }
  return names.join(sep);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/**
 * Returns the absolute path, with symbolic links resolved in the part that exists. The remainder, such as a
 * glob or a deleted file's name, is kept unchanged.
 */
export function realPath(typed: string): string {
  const path = spelledAsOnDisk(resolve(typed));
  const existing = nearestExisting(path);
  return existing === undefined ? path : join(realpathSync(existing), relative(existing, path));
}
