// Rewrites the option and method names in the library's messages as the command's flags and subcommands.
import { dirname, isAbsolute, relative, sep } from "node:path";
import type { MentionFormatter } from "../mentions.js";
import { realPath } from "../paths.js";

const SAME_NAME =
  `by assign classify columns decimal discriminant encoding exclude format header id label language limit matrix
  method missing mode model observations port prefix prune raw reconstruct report robust rotate save scale scores seed
  sheet text threads title weighting whiten count terms documents passages start end topic where stability unlike out
  na levels root fields boilerplate synonyms offset sort ids keep forget merge split add name base`.split(
    /\s+/,
  );

/** Maps library option names to command-line flags. A message keeps the library's name for any other option. */
export const FLAGS: ReadonlyMap<string, string> = new Map([
  ...SAME_NAME.map((name) => [name, `--${name}`] as const),
  ...Object.entries({
    dimensions: "-k",
    factors: "-k",
    tolerance: "--tol",
    stopWords: "--stopwords",
    path: "--db",
    sources: "--source",
  }),
  ...Object.entries({ minFrequency: "--min-df", maxTerms: "--max-terms", minScore: "--min-score" }),
  ...Object.entries({
    publishSources: "--publish-sources",
    dropLines: "--drop-lines",
    keepLists: "--keep-lists",
  }),
  ...Object.entries({
    wordVectors: "--word-vectors",
    searchFields: "--search-field",
    facets: "--facet",
    keepWords: "--keep-words",
    minRelevance: "--min-relevance",
  }),
  ...Object.entries({ allRows: "--all-rows", allValues: "--all-values", markdownUrls: "--markdown-urls" }),
]);

const COMMANDS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    add: "index",
    sync: "index",
    exportSite: "export site",
    exportModel: "export model",
    fitOnSpark: "spark",
    truncatedSvd: "svd",
    remove: "remove --source",
  }),
);

/**
 * Returns a `MentionFormatter` that names flags and subcommands. `index` is the path of the index file, if
 * known, for use in suggested command lines.
 */
export function commandWording(index?: string): MentionFormatter {
  return (text, name, value, call) => {
    const file = index === undefined ? undefined : realPath(index);
    const sources = (paths: string): string =>
      (JSON.parse(paths) as string[]).map((path) => `--source ${pathArgument(path, file)}`).join(" ");
    if (call === "") return `"latent ${COMMANDS.get(name) ?? name}"`;
    if (call !== undefined)
      return `latent ${name} ${sources(call)}${file ? ` --db ${pathArgument(file, file)}` : ""}`;
    const flag = FLAGS.get(name);
    if (flag === undefined || value === undefined || value === "true") return flag ?? text;
    if (value === "false") return flag.replace("--", "--no-");
    return value.startsWith('["') ? sources(value) : `${flag} ${value.replace(/["[\] ]/g, "")}`;
  };
}

/** Formats an absolute path as a quoted shell argument that is unambiguous from the working directory. */
function pathArgument(path: string, index: string | undefined): string {
  const inside = relative("", path) || ".";
  if (index !== undefined && dirname(index) === process.cwd() && inside !== "-") return quoted(inside);
  // The index stores its sources' paths relative to its own folder, so from another folder a bare relative
  // path could be mistaken for one of them. Add "./", which no stored path starts with.
  return quoted(inside.split(sep)[0] === ".." || isAbsolute(inside) ? path : `.${sep}${inside}`);
}

/**
 * Quotes a shell argument. Double quotes work in every shell, but single quotes are used if a POSIX shell
 * would treat a character specially inside double quotes.
 */
function quoted(text: string): string {
  return sep === "/" && /["$`\\!]/.test(text) ? `'${text.replaceAll("'", "'\\''")}'` : `"${text}"`;
}
