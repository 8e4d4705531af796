import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";

/** An absolute path, and then each folder above it. */
export function* upwards(path: string): Generator<string, void> {
  for (let place = path, below = ""; place !== below; [below, place] = [place, dirname(place)]) yield place;
}

/** The path itself if it exists, or else the nearest folder above it that does. */
export function nearestExisting(path: string): string | undefined {
  for (const place of upwards(path)) if (existsSync(place)) return place;
  return undefined;
}

/** Absolute, with its links followed as far as it exists. So a glob, or a path that has gone, keeps its end. */
export function realPath(typed: string): string {
  const path = resolve(typed);
  const existing = nearestExisting(path);
  return existing === undefined ? path : join(realpathSync(existing), relative(existing, path));
}
