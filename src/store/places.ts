import { dirname, relative, resolve, sep } from "node:path";
import { comparable, realPath } from "../paths.js";
import { IN_MEMORY } from "./connection.js";

/**
 * The one translation between the paths that people type, which start at the working directory, and the names that
 * an index stores, which start at its own folder and have forward slashes.
 */
export class Places {
  /** The index's real path, if it is a file. */
  readonly index: string | undefined;
  readonly #folder: string;

  constructor(index: string) {
    this.index = index === IN_MEMORY ? undefined : realPath(index);
    this.#folder = this.index === undefined ? process.cwd() : dirname(this.index);
  }

  /** The name of an absolute path. */
  nameOf(path: string): string {
    const folder = this.#folder;
    const inside = path.startsWith(folder + sep) ? path.slice(folder.length + 1) : relative(folder, path);
    return inside.replaceAll(sep, "/") || ".";
  }

  pathOf(name: string): string {
    return resolve(this.#folder, name);
  }

  /** What a typed path may be stored as: word for word, with its links followed, or, if it has gone, in another Unicode form. */
  namesFor(typed: string): string[] {
    const names = [resolve(typed), realPath(typed)].map((path) => this.nameOf(path));
    return [...new Set([...names, comparable(names[1]), names[1].normalize("NFD")])];
  }
}
