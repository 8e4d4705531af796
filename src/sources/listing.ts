import { existsSync, realpathSync, type Stats, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import { spelledAsOnDisk } from "../paths.js";
import { unreadable } from "./bytes.js";
import { Gitignores } from "./listing/gitignore.js";
import { excluder, type Glob, parseGlob } from "./listing/patterns.js";
import { type Listing, type Skipped, sourceFile, type SourceFile } from "./listing/types.js";
import { walk } from "./listing/walk.js";

export { traitsOf } from "./listing/types.js";
export { isBare } from "./listing/walk.js";
export { excluder, type Listing, type Skipped, type SourceFile };

export interface ListOptions {
  /** Names and globs to leave out, such as `drafts`, `*.log` or `drafts/**`. */
  readonly exclude?: readonly string[];
  /** A glob that matches nothing is then no error, as long as its folder is there. */
  readonly mayBeEmpty?: boolean;
}

/** Lists the sources of one run. */
export class Lister {
  readonly #own: ReadonlySet<string>;
  readonly #gitignores: Gitignores = new Gitignores();

  /** `index` is the real path of the index. It and SQLite's files beside it are never listed. */
  constructor(index?: string) {
    this.#own = new Set(
      index === undefined ? [] : ["", "-wal", "-shm", "-journal"].map((end) => index + end),
    );
  }

  /** The files of a file, a folder or a glob. A path that exists is never taken for a glob. */
  list(typed: string, options: ListOptions = {}): Listing {
    const input = spelledAsOnDisk(typed);
    const glob = existsSync(input) ? undefined : parseGlob(input);
    if (glob) return this.#listGlob(input, glob, options);
    const stats = statOf(input);
    if (stats.isDirectory()) return this.#listFolder(realpathSync(input), options);
    if (stats.isFile()) return this.#listFile(realpathSync(input), stats, options);
    throw new LatentError(
      "UNREADABLE",
      `${input} is neither a file nor a folder. To read a stream, pipe it in and name - as the input.`,
    );
  }

  /** A shell turns a glob into named files, so the index and `exclude` are left out here too. */
  #listFile(path: string, stats: Stats, options: ListOptions): Listing {
    const root = path.startsWith(join(process.cwd(), sep)) ? process.cwd() : dirname(path);
    const listing = emptyListing("file", path, root, options);
    if (this.#own.has(path)) listing.skipped.push({ source: path, reason: "It is the index itself." });
    else if (listing.excludes(path)) {
      listing.skipped.push({ source: path, reason: `It matches ${mention("exclude")}.` });
      listing.excluded++;
    } else listing.files.push(sourceFile(path, stats));
    return listing;
  }

  #listFolder(root: string, options: ListOptions, glob?: Glob): Listing {
    const walked = (lenient: boolean): [Listing, admitted: boolean] => {
      const listing = emptyListing(glob ? "glob" : "folder", join(root, glob?.pattern ?? ""), root, options);
      return [listing, walk(listing, { own: this.#own, rules: this.#gitignores.above(root, lenient), glob })];
    };
    // Whoever names a folder that git ignores as a whole wants it read.
    const [asGit, admitted] = walked(false);
    const listing = admitted || asGit.ignored === 0 ? asGit : walked(true)[0];
    listing.files.sort((a, b) => (a.path < b.path ? -1 : 1));
    return listing;
  }

  #listGlob(input: string, glob: Glob, options: ListOptions): Listing {
    const listing = this.#listFolder(realpathSync(glob.base), options, glob);
    const { files, skipped, dataFiles, otherFiles, ignored } = listing;
    if (files.length + skipped.length + dataFiles + otherFiles > 0) return listing;
    if (options.mayBeEmpty && glob.hasFolder) return listing;
    const hint = ignored > 0 ? IGNORED_HINT : "Check the path and the pattern.";
    throw new LatentError("UNREADABLE", `No file matches ${input}. ${hint}`);
  }
}

export const IGNORED_HINT = "Files that .gitignore hides are indexed only when each is named.";

function statOf(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw unreadable(path, error);
  }
}

function emptyListing(kind: Listing["kind"], key: string, root: string, options: ListOptions): Listing {
  const counts = { dataFiles: 0, otherFiles: 0, excluded: 0, ignored: 0 };
  const excludes = excluder(options.exclude ?? [], root);
  return { kind, key, root, excludes, folders: [], files: [], unreadable: [], skipped: [], ...counts };
}
