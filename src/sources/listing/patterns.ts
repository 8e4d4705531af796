import { sep } from "node:path";
import picomatch from "picomatch";
import { extensionOf } from "../formats.js";

/** Tests a path that is relative to the folder being walked and has `/` between its parts. */
export type Matcher = (inside: string) => boolean;

export interface Glob {
  /** The folder before the first wildcard, as it was typed. */
  base: string;
  /** The rest. */
  pattern: string;
  matches: Matcher;
  /** The most levels below `base` at which it can match. */
  depth: number;
  /** Whether the pattern spells out this file's extension, or the file has none. */
  names: (path: string) => boolean;
}

export function parseGlob(input: string): Glob | undefined {
  const { isGlob, base, glob } = picomatch.scan(input.replaceAll(sep, "/"), { unescape: true });
  if (!isGlob) return undefined;
  const pattern = glob.replace(/\/$/, "");
  const parts = pattern.toLowerCase().split("/");
  const [, ...endings] = parts[parts.length - 1].split(".");
  const extensions = new Set(["", ...endings.flatMap((ending) => ending.split(/\W/))]);
  return {
    base: base || ".",
    pattern,
    matches: picomatch(pattern, { nocase: true }),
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
    globs.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true },
  );
}
