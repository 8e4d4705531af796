import { relative, sep } from "node:path";

/** An absolute path as the index stores it: from the index's folder, with forward slashes. */
export function nameIn(folder: string, path: string): string {
  const inside = path.startsWith(folder + sep) ? path.slice(folder.length + 1) : relative(folder, path);
  return inside.replaceAll(sep, "/") || ".";
}

/** Whether a stored path is a place, or lies below it. */
export function isWithin(path: string, place: string): boolean {
  return place === "." ? !path.startsWith("../") : path === place || path.startsWith(`${place}/`);
}
