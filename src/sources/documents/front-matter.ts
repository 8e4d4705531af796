import { CST, Lexer, parseDocument, visit } from "yaml";
import { checkNesting, isObject, tooDeep } from "../json-values.js";
import { limits, megabytes, overLimit } from "../limits.js";
import { countLineFeeds } from "../lines.js";

export interface FrontMatter {
  fields: Record<string, unknown>;
  /** The whole document, with the front matter's lines left empty. */
  body: string;
}

/** YAML or JSON between `---` lines, TOML between `+++` lines as Hugo and Zola have it, or Hugo's bare JSON object. */
const OPENING = /^\s{0,99}(?:(---)(?:json|yaml)?[ \t]*\n|(\+\+\+)[ \t]*\n|(?=\{\s*"))/;
const CLOSINGS = {
  yaml: /^(---|\.\.\.)[ \t]*$/m,
  toml: /^\+\+\+[ \t]*$/m,
  json: /(?<=^\}|^\{.{0,2000}\})(?=[ \t]*$)/m,
};
const LONGEST_JSON = 20_000;
const FIELD = /^([\p{L}_][\p{L}\p{N}_ .-]{0,99})[:=](.*)$/u;
const CONTINUATION = /^([\s#[\]-]|$)/;

/** How deep brackets, or markers on one line, nest. Parsing recurses that far, so it is asked first. */
function inlineDepth(source: string): number {
  let [brackets, markers, deepest] = [0, 0, 0];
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

/** Reads each field by itself, and as text if need be. Undefined if some line is prose. */
function parseFieldByField(source: string, name: string): Record<string, unknown> | undefined {
  const fields: [key: string, value: string][] = [];
  for (const line of source.split("\n")) {
    const field = FIELD.exec(line);
    if (field) fields.push([field[1].trim(), field[2].trim()]);
    else if (!CONTINUATION.test(line)) return undefined;
    else if (/^\[[\w.[\]-]+\]$/.test(line)) fields.push(["", ""]);
    else if (fields.length > 0) fields[fields.length - 1][1] += `\n ${line}`;
  }
  const entries = fields
    .filter(([key]) => key !== "")
    .map(([key, typed]) => {
      const parsed = parseYaml(`value: ${typed}`, name);
      return [key, isObject(parsed) ? parsed.value : typed.trim()] as const;
    });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** A block that holds no fields is not front matter, but text between two rules. */
export function splitFrontMatter(document: string, name: string): FrontMatter {
  const none = { fields: {}, body: document };
  const opening = OPENING.exec(document);
  if (!opening) return none;
  const kind = opening[1] ? "yaml" : opening[2] ? "toml" : "json";
  const rest = document.slice(opening[0].length);
  const closing = CLOSINGS[kind].exec(kind === "json" ? rest.slice(0, LONGEST_JSON) : rest);
  if (!closing) return none;
  const source = rest.slice(0, closing.index);
  if (source.length > limits.frontMatterLength) {
    if (!FIELD.test(source.split("\n", 1)[0])) return none;
    const limit = megabytes(limits.frontMatterLength);
    throw overLimit(`${name} has front matter larger than`, limit, "Shorten it.");
  }
  // JSON is YAML too.
  const parsed = kind === "toml" ? undefined : parseYaml(source, name);
  const fields = isObject(parsed) ? parsed : parseFieldByField(source, name);
  if (!fields) return none;
  checkNesting(fields, name, 1);
  const end = opening[0].length + closing.index + closing[0].length;
  return { fields, body: "\n".repeat(countLineFeeds(document, 0, end)) + document.slice(end) };
}
