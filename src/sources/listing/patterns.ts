import { existsSync } from "node:fs";
import { sep } from "node:path";
import picomatch from "picomatch";
import { extensionOf } from "../formats.js";

/** Tests a path that is relative to the folder being walked and has `/` between its parts. */
export type Matcher = (inside: string) => boolean;

export interface Glob {
  /** The longest start of the input that exists, and so holds no wildcards whatever its spelling. */
  base: string;
  /** The rest. */
  pattern: string;
  matches: Matcher;
  /** The most levels below `base` at which it can match. */
  depth: number;
  /** Whether the pattern spells out this file's extension, or the file has none. */
  names: (path: string) => boolean;
}

/** Round brackets are common in names, and picomatch would take them for a group. */
const withPlainBrackets = (glob: string): string => glob.replace(/(?<!\\)[()]/g, "\\$&");

export function parseGlob(input: string): Glob | undefined {
  const typed = input.replaceAll(sep, "/").replace(/\/$/, "").split("/");
  const start = (count: number): string => typed.slice(0, count).join("/") + "/";
  let known = 0;
  while (known < typed.length - 1 && existsSync(start(known + 1))) known++;
  const pattern = typed.slice(known).join("/");
  if (!/[*?[{]/.test(pattern)) return undefined;
  const parts = pattern.toLowerCase().split("/");
  const [, ...endings] = parts[parts.length - 1].split(".");
  const extensions = new Set(["", ...endings.flatMap((ending) => ending.split(/\W/))]);
  return {
    base: known > 0 ? start(known) : ".",
    pattern,
    matches: picomatch(withPlainBrackets(pattern), { nocase: true }),
    depth: pattern.includes("**") ? Infinity : parts.length,
    names: (path) => extensions.has(/\.gz$/i.test(path) ? "gz" : extensionOf(path)),
  };
}

/**
 * A pattern with no slash inside it matches a name at any depth. One with a slash starts at `root`,
 * and may begin with the way there: under /home/notes, `notes/drafts` means `drafts`.
 */
export function excluder(patterns: readonly string[], root: string): Matcher {
  const rootParts = root.split(sep).filter(Boolean);
  const globs = patterns.flatMap((typed) => {
    const pattern = typed.replaceAll(sep, "/").replace(/\/$/, "");
    if (!pattern.includes("/")) return pattern === "" ? [] : [`**/${pattern}`];
    const parts = pattern.split("/").filter((part) => !["", ".", ".."].includes(part));
    return [...parts.keys()]
      .filter((at) => at === 0 || parts.slice(0, at).join() === rootParts.slice(-at).join())
      .map((at) => parts.slice(at).join("/"));
  });
  return picomatch(
    globs.map(withPlainBrackets).flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
}
