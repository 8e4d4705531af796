import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import picomatch from "picomatch";
import { comparable } from "../../paths.js";

export interface Glob {
  /** The longest start of the input that exists, and so holds no wildcards whatever its spelling. */
  base: string;
  /** The rest. */
  pattern: string;
  /** Whether all the folders that it spells out before its first wildcard exist. */
  hasFolder: boolean;
  /** Tests a path that is relative to `base` and has `/` between its parts. */
  matches: (inside: string) => boolean;
  /** The most levels below `base` at which it can match. */
  depth: number;
  /** Whether the pattern spells out this file's extension or, if it has none, its whole name. */
  names: (name: string) => boolean;
}

const WILDCARD = /[*?[{]/;

/** Round brackets are common in names, and picomatch would take them for a group. */
const withPlainBrackets = (glob: string): string => glob.replace(/(?<!\\)[()]/g, "\\$&");

function matcherOf(globs: readonly string[], options: picomatch.PicomatchOptions): (path: string) => boolean {
  const matches = picomatch(globs.map(comparable).map(withPlainBrackets), options);
  return (path) => matches(comparable(path));
}

export function parseGlob(input: string): Glob | undefined {
  const typed = input.replaceAll(sep, "/").replace(/\/$/, "").split("/");
  const start = (count: number): string => typed.slice(0, count).join("/") + "/";
  let known = 0;
  while (known < typed.length - 1 && existsSync(start(known + 1))) known++;
  const pattern = typed.slice(known).join("/");
  if (!WILDCARD.test(pattern)) return undefined;
  const parts = comparable(pattern).toLowerCase().split("/");
  const last = parts[parts.length - 1];
  const spelt = (text: string): string[] => text.split(/[*?[\]{},]/);
  const names = new Set(spelt(last));
  const extensions = new Set(last.split(".").slice(1).flatMap(spelt));
  return {
    base: known > 0 ? start(known) : ".",
    pattern,
    matches: matcherOf([pattern], { nocase: true }),
    depth: pattern.includes("**") ? Infinity : parts.length,
    hasFolder: WILDCARD.test(parts[0]),
    names: (name) => {
      const pieces = comparable(name).toLowerCase().split(".");
      return (pieces.length > 1 ? extensions : names).has(pieces[pieces.length - 1]);
    },
  };
}

/**
 * Tests the absolute paths below `root`. A pattern with no slash inside it matches a name at any depth. One with a slash starts at `root`,
 * and may begin with the way there: under /home/notes, `notes/drafts` means `drafts`.
 */
export function excluder(patterns: readonly string[], root: string): (path: string) => boolean {
  if (patterns.length === 0) return () => false;
  const rootParts = comparable(root).split(sep).filter(Boolean);
  const globs = patterns.flatMap((typed) => {
    const pattern = comparable(typed).replaceAll(sep, "/").replace(/\/$/, "");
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
