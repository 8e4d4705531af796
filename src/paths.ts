import { existsSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";

/** An absolute path, and then each folder above it. */
export function* upwards(path: string): Generator<string, void> {
  for (let place = path, below = ""; place !== below; [below, place] = [place, dirname(place)]) yield place;
}

/** The path itself if it exists, or else the nearest folder above it that does. */
export function nearestExisting(path: string): string | undefined {
  for (const place of upwards(path)) if (existsSync(place)) return place;
  return undefined;
}

/**
 * The form in which paths and their patterns are compared. A keyboard types ü as one character (NFC), and a disk may
 * spell it as u and a combining mark (NFD), as names from a Mac are.
 */
export function comparable(path: string): string {
  return path.normalize("NFC");
}

/** A typed path with each name as the disk spells it, as far as the path exists. */
export function spelledAsOnDisk(typed: string): string {
  if (typed.normalize("NFD") === comparable(typed) || existsSync(typed)) return typed;
  const names: string[] = [];
  for (const name of typed.replaceAll("/", sep).split(sep)) {
    const folder = names.map((earlier) => earlier + sep).join("");
    const isSame = (other: string): boolean => comparable(other) === comparable(name);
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

/** Absolute, with its links followed as far as it exists. So a glob, or a path that has gone, keeps its end. */
export function realPath(typed: string): string {
  const path = spelledAsOnDisk(resolve(typed));
  const existing = nearestExisting(path);
  return existing === undefined ? path : join(realpathSync(existing), relative(existing, path));
}
