import { parse as parseToml } from "smol-toml";
import { CST, Lexer, parseDocument, visit } from "yaml";
import { checkNesting, isObject, tooDeep } from "../../json-values.js";
import { limits, megabytes, overLimit } from "../../limits.js";
import { countLineFeeds } from "../../lines.js";

export interface FrontMatter {
  fields: Record<string, unknown>;
  /** The whole document, with the front matter's lines left empty. */
  body: string;
  /** Absent if the document has none. Of malformed front matter, `fields` has only those that could be made out. */
  frontMatter?: "valid" | "malformed";
}

/** A fence of `---`, which may name its language; one of `+++` for TOML, as Hugo and Zola have it; or Hugo's bare JSON object. */
const OPENING = /^\s{0,99}(?:(---|\+\+\+)([a-z]{0,10})[ \t]*\n|(?=\{(?:\s*["']|[ \t]*\n)))/;
const CLOSINGS: Readonly<Record<string, RegExp>> = {
  "---": /^(---|\.\.\.)[ \t]*$/m,
  "+++": /^\+\+\+[ \t]*$/m,
  "{": /(?<=^\}|^\{.{0,2000}\})(?=[ \t]*$)/m,
};
const FIELD = /^([\p{L}_][\p{L}\p{N}_ .-]{0,99}):(.*)$/u;
/** A line that sets a field, in any of the three languages. A key with spaces is as often the start of a sentence. */
const SETS_FIELD = /^[ \t{]*["']?[\p{L}_][\p{L}\p{N}_.-]{0,99}["']?[ \t]*(?::(?!\/\/)|=)/mu;
const CONTINUATION = /^([\s#[\]-]|$)/;

/** How deep brackets, or markers on one line, nest. Parsing recurses that far, so it is asked first. */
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

/** Plain JSON data, or undefined if the YAML is malformed or its aliases loop or multiply. */
function parseYaml(source: string, name: string): unknown {
  if (inlineDepth(source) > limits.dataDepth) throw tooDeep(name, 1);
  try {
    const document = parseDocument(source, { uniqueKeys: false, logLevel: "error" });
    if (document.errors.length > 0) return undefined;
    visit(document, {
      Scalar(_, node) {
        const wouldChange = /^0\d+$|^\d{16,}$/.test(node.source ?? "");
        if (typeof node.value === "number" && wouldChange) node.value = node.source;
      },
    });
    return JSON.parse(JSON.stringify(document.toJS()));
  } catch {
    return undefined;
  }
}

/** Plain JSON data, or undefined if the TOML is malformed. A date becomes its text, and a huge integer its digits. */
function tomlFields(source: string): unknown {
  try {
    const parsed = parseToml(source, { integersAsBigInt: "asNeeded", maxDepth: limits.dataDepth });
    const json = JSON.stringify(parsed, function (this: Record<string, unknown>, key, value: unknown) {
      if (this[key] instanceof Date) return String(value).replace(".000", "");
      return typeof value === "bigint" ? String(value) : value;
    });
    const { taxonomies, ...fields } = JSON.parse(json) as Record<string, unknown>;
    // Zola keeps a page's tags and categories in this table.
    return { ...(isObject(taxonomies) ? taxonomies : taxonomies !== undefined && { taxonomies }), ...fields };
  } catch {
    return undefined;
  }
}

/** Reads malformed YAML, such as `title: a: b`, one field at a time, and as text if need be. */
function parseFieldByField(source: string, name: string): Record<string, unknown> {
  const fields: [key: string, value: string][] = [];
  for (const line of source.split("\n")) {
    const field = FIELD.exec(line);
    if (field) fields.push([field[1].trim(), field[2].trim()]);
    else if (fields.length > 0 && CONTINUATION.test(line)) fields[fields.length - 1][1] += `\n ${line}`;
  }
  return Object.fromEntries(
    fields.map(([key, typed]) => {
      const parsed = parseYaml(`value: ${typed}`, name);
      return [key, isObject(parsed) ? parsed.value : typed.trim()];
    }),
  );
}

/**
 * A block in which no line sets a field is not front matter, but text between two rules. Any other block never becomes
 * text, since it may mark its page as private. One that is not closed ends at the first empty line.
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
  // A long or unclosed block shows by its first line whether it is meant as front matter.
  const startsWithField = SETS_FIELD.test(source.split("\n", kind === "json" ? 2 : 1).join("\n"));
  if (source.length > limits.frontMatterLength) {
    if (!startsWithField) return none;
    const limit = megabytes(limits.frontMatterLength);
    throw overLimit(`${name} has front matter larger than`, limit, "Shorten it.");
  }
  // JSON is YAML too, but YAML would take a comment or a program in braces for fields of other names.
  const isReadable = closing && (kind === "toml" || !/^\s*\{/.test(source) || !/^\s*\/[/*]/m.test(source));
  const parsed = !isReadable ? undefined : kind === "toml" ? tomlFields(source) : parseYaml(source, name);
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
