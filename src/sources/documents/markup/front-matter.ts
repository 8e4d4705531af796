// Splits YAML, TOML or JSON front matter from the start of a document, and parses it.
import { parse as parseToml } from "smol-toml";
import { CST, Lexer, parseDocument, visit } from "yaml";
import { checkNesting, isObject, tooDeep } from "../../json-values.js";
import { limits, megabytes, overLimit } from "../../limits.js";
import { countLineFeeds } from "../../lines.js";

export interface FrontMatter {
  fields: Record<string, unknown>;
  /** The whole document, with the lines of the front matter left empty so that line numbers are unchanged. */
  body: string;
  /**
   * Whether the front matter could be parsed. Absent if the document has none. If it is malformed, `fields`
   * contains only the fields that could be recovered.
   */
  frontMatter?: "valid" | "malformed";
}

/**
 * Matches the start of front matter: a `---` fence, which may name its language (`---toml`); a `+++` fence
 * for TOML, as in Hugo and Zola; or the `{` of Hugo's bare JSON object.
 */
const OPENING = /^\s{0,99}(?:(---|\+\+\+)([a-z]{0,10})[ \t]*\n|(?=\{(?:\s*["']|[ \t]*\n)))/;
/** For each opening fence, the pattern of the line that ends the front matter. YAML may also end with `...`. */
const CLOSINGS: Readonly<Record<string, RegExp>> = {
  "---": /^(---|\.\.\.)[ \t]*$/m,
  "+++": /^\+\+\+[ \t]*$/m,
  "{": /(?<=^\}|^\{.{0,2000}\})(?=[ \t]*$)/m,
};
/** Matches a top-level YAML field, such as `title: Notes`, and captures its key and value. */
const FIELD = /^([\p{L}_][\p{L}\p{N}_ .-]{0,99}):(.*)$/u;
/**
 * Matches a line that sets a field in YAML, TOML or JSON, such as `title: a`, `title = "a"` or `"title":
 * "a"`. A key with spaces does not match, because it is as often the start of a sentence.
 */
const SETS_FIELD = /^[ \t{]*["']?[\p{L}_][\p{L}\p{N}_.-]{0,99}["']?[ \t]*(?::(?!\/\/)|=)/mu;
/** Matches a line that continues the previous YAML field, such as an indented line or the list item `- a`. */
const CONTINUATION = /^([\s#[\]-]|$)/;

/**
 * Returns the maximum nesting depth of YAML's flow collections (`[[[`) or of block indicators on one line (`-
 * - -`). The parser recurses that deep, so the depth is checked before parsing.
 */
function inlineDepth(source: string): number {
  let brackets = 0;
  let markers = 0;
  let deepest = 0;
  for (const token of new Lexer().lex(source)) {
    const type = CST.tokenType(token);
    if (type === "flow-seq-start" || type === "flow-map-start") brackets++;
    else if (type === "flow-seq-end" || type === "flow-map-end") brackets = Math.max(brackets - 1, 0);
    else if (type === "newline" || type === "comma") markers = 0;
    else if (type === "seq-item-ind" || type === "explicit-key-ind" || type === "map-value-ind") markers++;
    deepest = Math.max(deepest, brackets, markers);
  }
  return deepest;
}

/**
 * Parses YAML to plain JSON data. Returns undefined if it is malformed, or if its aliases are cyclic or
 * expand too far.
 */
function parseYaml(source: string, name: string): unknown {
  if (inlineDepth(source) > limits.dataDepth) throw tooDeep(name, 1);
  try {
    const document = parseDocument(source, { uniqueKeys: false, logLevel: "error" });
    if (document.errors.length > 0) return undefined;
    visit(document, {
      Scalar(_, node) {
        // A number with leading zeros (`007`) or with 16 or more digits stays a string, so that it keeps its
        // digits.
        const wouldChange = /^0\d+$|^\d{16,}$/.test(node.source ?? "");
        if (typeof node.value === "number" && wouldChange) node.value = node.source;
      },
    });
    return JSON.parse(JSON.stringify(document.toJS()));
  } catch {
    return undefined;
  }
}

/**
 * Parses TOML to plain JSON data, or returns undefined if it is malformed. Dates, and integers too large for
 * a double, become strings.
 */
function parseTomlFields(source: string): unknown {
  try {
    const parsed = parseToml(source, { integersAsBigInt: "asNeeded", maxDepth: limits.dataDepth });
    const json = JSON.stringify(parsed, function (this: Record<string, unknown>, key, value: unknown) {
      if (this[key] instanceof Date) return String(value).replace(".000", "");
      return typeof value === "bigint" ? String(value) : value;
    });
    const { taxonomies, ...fields } = JSON.parse(json) as Record<string, unknown>;
    // Zola keeps a page's tags and categories in the `[taxonomies]` table, so its entries become top-level
    // fields.
    return { ...(isObject(taxonomies) ? taxonomies : taxonomies !== undefined && { taxonomies }), ...fields };
  } catch {
    return undefined;
  }
}

/**
 * Recovers the fields of malformed YAML, such as `title: a: b`, by parsing them one at a time. A value that
 * still cannot be parsed is kept as a string.
 */
function parseFieldByField(source: string, name: string): Record<string, unknown> {
  const fields: [key: string, value: string][] = [];
  for (const line of source.split("\n")) {
    const field = FIELD.exec(line);
    if (field) fields.push([field[1].trim(), field[2].trim()]);
    else if (fields.length > 0 && CONTINUATION.test(line)) fields[fields.length - 1][1] += `\n ${line}`;
  }
  return Object.fromEntries(
    fields.map(([key, raw]) => {
      const parsed = parseYaml(`value: ${raw}`, name);
      return [key, isObject(parsed) ? parsed.value : raw.trim()];
    }),
  );
}

/**
 * Splits a document into its front matter's fields and its body. A `---` or JSON block in which no line sets
 * a field is ordinary text, such as that between two horizontal rules. A malformed block that does set one is
 * still front matter, and is kept out of the text, because it may be meant to mark its page as private. An
 * unclosed block ends at the first empty line.
 */
export function splitFrontMatter(document: string, name: string): FrontMatter {
  const none = { fields: {}, body: document };
  const opening = OPENING.exec(document);
  if (!opening) return none;
  const [, fence = "{", language] = opening;
  const kind = fence === "{" ? "json" : fence === "+++" || language === "toml" ? "toml" : "yaml";
  const rest = document.slice(opening[0].length);
  const closing = CLOSINGS[fence].exec(kind === "json" ? rest.slice(0, limits.frontMatterLength) : rest);
  const length = closing?.index ?? rest.search(/\n[ \t]*\n|$/);
  const source = rest.slice(0, length);
  // An overlong or unclosed block counts as front matter only if it starts by setting a field.
  const startsWithField = SETS_FIELD.test(source.split("\n", kind === "json" ? 2 : 1).join("\n"));
  if (source.length > limits.frontMatterLength) {
    if (!startsWithField) return none;
    const limit = megabytes(limits.frontMatterLength);
    throw overLimit(`${name} has front matter larger than`, limit, "Shorten it.");
  }
  // JSON is parsed as YAML, of which it is a subset. A block in braces that has a JavaScript comment is not
  // parsed, because YAML would take the comment, or a program's code, as part of the field names.
  const isReadable = closing && (kind === "toml" || !/^\s*\{/.test(source) || !/^\s*\/[/*]/m.test(source));
  let parsed: unknown;
  if (isReadable) parsed = kind === "toml" ? parseTomlFields(source) : parseYaml(source, name);
  const isValid = isObject(parsed) || (closing !== null && source.trim() === "");
  if (
    !isValid &&
    kind !== "toml" &&
    !(closing ? SETS_FIELD.test(source) || FIELD.test(source.split("\n", 1)[0]) : startsWithField)
  )
    return none;
  const fields = isObject(parsed) ? parsed : kind === "yaml" ? parseFieldByField(source, name) : {};
  checkNesting(fields, name, 1);
  const end = opening[0].length + length + (closing?.[0].length ?? 0);
  const body = "\n".repeat(countLineFeeds(document, 0, end)) + document.slice(end);
  return { fields, body, frontMatter: isValid ? "valid" : "malformed" };
}
