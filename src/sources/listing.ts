// Lists the files to index for each input, which may be a file, a folder or a glob.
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

export { sizeAndMtimeOf as traitsOf } from "./listing/types.js";
export { isEmptyFolder as isBare } from "./listing/walk.js";
export { excluder, type Listing, type Skipped, type SourceFile };

export interface ListOptions {
  /** The names and globs to exclude, such as `drafts`, `*.log` or `drafts/**`. */
  readonly exclude?: readonly string[];
  /** True if a glob that matches nothing is not an error, provided that its folder exists. */
  readonly mayBeEmpty?: boolean;
}

/** Lists the files in each input (a file, a folder or a glob), and caches git's settings between inputs. */
export class Lister {
  readonly #indexFiles: ReadonlySet<string>;
  readonly #gitignores: Gitignores = new Gitignores();

  /** `index` is the real path of the index file. That file and SQLite's files beside it are never listed. */
  constructor(index?: string) {
    this.#indexFiles = new Set(
      index === undefined ? [] : ["", "-wal", "-shm", "-journal"].map((end) => index + end),
    );
  }

  /**
   * Lists the files that an input names: a file, a folder or a glob. A path that exists is never treated as a
   * glob.
   */
  list(rawInput: string, options: ListOptions = {}): Listing {
    const input = spelledAsOnDisk(rawInput);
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

  /**
   * Lists a single file. It is still skipped if it is the index or matches `exclude`, because its name may
   * come from a glob that the shell expanded.
   */
  #listFile(path: string, stats: Stats, options: ListOptions): Listing {
    const root = path.startsWith(join(process.cwd(), sep)) ? process.cwd() : dirname(path);
    const listing = emptyListing("file", path, root, options);
    if (this.#indexFiles.has(path)) listing.skipped.push({ source: path, reason: "It is the index itself." });
    else if (listing.excludes(path)) {
      listing.skipped.push({ source: path, reason: `It matches ${mention("exclude")}.` });
      listing.excluded++;
    } else listing.files.push(sourceFile(path, stats));
    return listing;
  }

  #listFolder(root: string, options: ListOptions, glob?: Glob): Listing {
    const walkFolder = (lenient: boolean): [Listing, hasUnignoredFile: boolean] => {
      const listing = emptyListing(glob ? "glob" : "folder", join(root, glob?.pattern ?? ""), root, options);
      return [
        listing,
        walk(listing, { own: this.#indexFiles, rules: this.#gitignores.inheritedRules(root, lenient), glob }),
      ];
    };
    // If git's rules hide every file, the user has named an ignored folder and wants it read. It is walked
    // again without the patterns, inherited from the folders above, that hide it as a whole.
    const [strictListing, hasUnignoredFile] = walkFolder(false);
    const listing = hasUnignoredFile || strictListing.ignored === 0 ? strictListing : walkFolder(true)[0];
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
