// Parses and matches the globs of inputs and of the `exclude` option, with picomatch.
import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import picomatch from "picomatch";
import { normalisedPath } from "../../paths.js";

export interface Glob {
  /**
   * The longest leading path of the glob that exists as a folder. It is taken literally, even if it contains
   * wildcard characters.
   */
  base: string;
  /** The part of the glob after `base`. */
  pattern: string;
  /** True if all the folders that the glob names before its first wildcard exist. */
  hasFolder: boolean;
  /** Returns true if `pattern` matches a path, which is relative to `base` and uses `/` as its separator. */
  matches: (inside: string) => boolean;
  /** The maximum number of levels below `base` at which the pattern can match. */
  depth: number;
  /**
   * Returns true if the pattern spells out a file's extension or, for a file without one, its whole name.
   * Such a file is indexed even if it is a data file or its format is unknown.
   */
  names: (name: string) => boolean;
}

const WILDCARD = /[*?[{]/;

/**
 * Escapes the parentheses in a glob. They are common in file names, and picomatch would treat them as a
 * group.
 */
const escapeParentheses = (glob: string): string => glob.replace(/(?<!\\)[()]/g, "\\$&");

function matcherOf(globs: readonly string[], options: picomatch.PicomatchOptions): (path: string) => boolean {
  const matches = picomatch(globs.map(normalisedPath).map(escapeParentheses), options);
  return (path) => matches(normalisedPath(path));
}

/** Parses an input as a glob. Returns undefined if it has no wildcard after its existing leading folders. */
export function parseGlob(input: string): Glob | undefined {
  const raw = input.replaceAll(sep, "/").replace(/\/$/, "").split("/");
  const start = (count: number): string => raw.slice(0, count).join("/") + "/";
  let known = 0;
  while (known < raw.length - 1 && existsSync(start(known + 1))) known++;
  const pattern = raw.slice(known).join("/");
  if (!WILDCARD.test(pattern)) return undefined;
  const parts = normalisedPath(pattern).toLowerCase().split("/");
  const last = parts[parts.length - 1];
  const literalsOf = (text: string): string[] => text.split(/[*?[\]{},]/);
  const names = new Set(literalsOf(last));
  const extensions = new Set(last.split(".").slice(1).flatMap(literalsOf));
  return {
    base: known > 0 ? start(known) : ".",
    pattern,
    matches: matcherOf([pattern], { nocase: true }),
    depth: pattern.includes("**") ? Infinity : parts.length,
    hasFolder: WILDCARD.test(parts[0]),
    names: (name) => {
      const pieces = normalisedPath(name).toLowerCase().split(".");
      return (pieces.length > 1 ? extensions : names).has(pieces[pieces.length - 1]);
    },
  };
}

/**
 * Returns a function that tests whether an absolute path below `root` is excluded. A pattern with no slash
 * inside it matches a name at any depth. A pattern with a slash is relative to `root`, and may begin with the
 * last folders of `root` itself: under /home/notes, `notes/drafts` means `drafts`.
 */
export function excluder(patterns: readonly string[], root: string): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const rootParts = normalisedPath(root).split(sep).filter(Boolean);
  const globs = patterns.flatMap((raw) => {
    const pattern = normalisedPath(raw).replaceAll(sep, "/").replace(/\/$/, "");
    if (!pattern.includes("/")) return pattern === "" ? [] : [`**/${pattern}`];
    const parts = pattern.split("/").filter((part) => !["", ".", ".."].includes(part));
    return [...parts.keys()]
      .filter((at) => at === 0 || parts.slice(0, at).join() === rootParts.slice(-at).join())
      .map((at) => parts.slice(at).join("/"));
  });
  const matches = matcherOf(
    globs.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
  const start = join(root, sep);
  return (path) => path.startsWith(start) && matches(path.slice(start.length).replaceAll(sep, "/"));
}
