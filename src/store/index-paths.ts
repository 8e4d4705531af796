import { dirname, relative, resolve, sep } from "node:path";
import { normalisedPath, realPath } from "../paths.js";
import { IN_MEMORY } from "./connection.js";

/**
 * Converts between the paths that users type, which are relative to the working directory, and the names that
 * an index stores, which are relative to the index's folder and use forward slashes.
 */
export class IndexPaths {
  /** The real path of the index file, or undefined for an index in memory. */
  readonly index: string | undefined;
  readonly #folder: string;

  constructor(index: string) {
    this.index = index === IN_MEMORY ? undefined : realPath(index);
    this.#folder = this.index === undefined ? process.cwd() : dirname(this.index);
  }

  /** Converts an absolute path to the name that the index stores, which is relative to the index's folder. */
  nameOf(path: string): string {
    const folder = this.#folder;
    const inside = path.startsWith(folder + sep) ? path.slice(folder.length + 1) : relative(folder, path);
    return inside.replaceAll(sep, "/") || ".";
  }

  /** Converts a stored name, which is relative to the index's folder, to an absolute path. */
  pathOf(name: string): string {
    return resolve(this.#folder, name);
  }

  /**
   * Returns the names under which a typed path may be stored: as typed, with symbolic links resolved, and in
   * Unicode forms NFC and NFD, since a deleted file's spelling can no longer be looked up on disk.
   */
  namesFor(typed: string): string[] {
    const names = [resolve(typed), realPath(typed)].map((path) => this.nameOf(path));
    return [...new Set([...names, normalisedPath(names[1]), names[1].normalize("NFD")])];
  }
}
