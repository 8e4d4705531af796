// A recursive descent parser for conditions on metadata. AND binds more tightly than OR, and either may be in
// any letter case.
//
//   condition  = all { OR all }
//   all        = operand { AND operand }
//   operand    = "(" condition ")" | field operator value
import { invalidOption, type LatentError } from "../errors.js";

export interface Comparison {
  readonly field: string;
  readonly operator: string;
  readonly value: string;
  readonly isQuoted: boolean;
  /**
   * True if the value is unquoted and looks like a mistyped condition, such as `a OR b`. Such a value is an
   * error unless some document has exactly that value in the field.
   */
  readonly isDoubtful: boolean;
}

export type Condition = Comparison | { readonly join: "AND" | "OR"; readonly parts: readonly Condition[] };

const MAX_BRACKET_DEPTH = 100;
const MAX_FIELD_LENGTH = 1000;
const COMPARISON_HEAD = /^([^=!<>]+)(!=|!~|<=|>=|==?|<|>)(?![=<>])/;
const PATTERN_HEAD = /^([^=!<>~]+)(~)/;
const CONNECTIVE = /(?<=[\s)"'])(AND|OR)(?=[\s(])/i;
/** Matches a value in single or double quotes. A quote inside the value is doubled, as in SQL and CSV. */
const QUOTED = /^\s*(?:"((?:[^"]|"")*)"|'((?:[^']|'')*)')(?=\s*(?:$|\)|(?:AND|OR)[\s(]))/i;

export function malformedCondition(condition: string): LatentError {
  return invalidOption(
    `Cannot read the condition ${JSON.stringify(condition)}. Write a field, one of = != < <= > >= ~ !~, and a value, as in 'year>=1990', and join such comparisons with AND, OR and brackets. Put a value that holds any of those in double quotes. A shell needs single quotes around it all.`,
    { option: "where" },
  );
}

/**
 * Parses a condition such as `year>=1990 AND tag=x`. `isField` recognises the names of fields, which is
 * needed because a name may contain brackets, a tilde or the word "and".
 */
export function parseCondition(text: string, isField: (name: string) => boolean): Condition {
  let rest = text;
  let depth = 0;

  /** Matches the field name and the operator at the start of a text. */
  const headOf = (start: string): RegExpExecArray | null => {
    const compared = COMPARISON_HEAD.exec(start.slice(0, MAX_FIELD_LENGTH));
    const matched = PATTERN_HEAD.exec(start.slice(0, MAX_FIELD_LENGTH));
    return matched && !(compared && isField(compared[1].trim())) ? matched : compared;
  };
  const fieldAtStart = (start: string): string | undefined =>
    headOf(start)?.[1]
      .replace(/^[\s(]+/, "")
      .trim();

  const take = (token: RegExp): boolean => {
    const found = token.exec(rest);
    if (found) rest = rest.slice(found[0].length);
    return found !== null;
  };

  const joined = (join: "AND" | "OR", part: () => Condition): Condition => {
    const parts = [part()];
    while (take(new RegExp(`^\\s*${join}(?=[\\s(])`, "i"))) parts.push(part());
    return parts.length === 1 ? parts[0] : { join, parts };
  };
  const condition = (): Condition => joined("OR", () => joined("AND", operand));

  function operand(): Condition {
    const head = headOf(rest);
    if (!head || depth > MAX_BRACKET_DEPTH) throw malformedCondition(text);
    if (!/^\s*\(/.test(rest) || isField(head[1].trim())) return comparison(head);
    take(/^\s*\(/);
    depth++;
    const inner = condition();
    depth--;
    if (!take(/^\s*\)/)) throw malformedCondition(text);
    return inner;
  }

  function comparison([head, field, operator]: RegExpExecArray): Comparison {
    rest = rest.slice(head.length);
    const inQuotes = QUOTED.exec(rest);
    const typed = inQuotes?.[0] ?? rest.slice(0, bareLength());
    rest = rest.slice(typed.length);
    const value = inQuotes
      ? (inQuotes[1]?.replaceAll('""', '"') ?? inQuotes[2].replaceAll("''", "'"))
      : typed.trim();
    if (value === "" && !inQuotes) throw malformedCondition(text);
    return {
      field: field.trim(),
      operator,
      value,
      isQuoted: !!inQuotes,
      isDoubtful: !inQuotes && isDoubtful(value),
    };
  }

  /**
   * Returns the length of the unquoted value that comes next. The value ends at the bracket that closes its
   * group, or at an AND or OR that another comparison follows.
   */
  function bareLength(): number {
    let open = 0;
    for (const { 0: token, index } of rest.matchAll(new RegExp(`[()]|${CONNECTIVE.source}`, "gi"))) {
      if (token === "(") open++;
      else if (token === ")") {
        if (open-- === 0 && depth > 0) return index;
      } else {
        const field = fieldAtStart(rest.slice(index + token.length));
        if (field !== undefined && (!CONNECTIVE.test(field) || isField(field))) return index;
      }
    }
    return rest.length;
  }

  function isDoubtful(value: string): boolean {
    if (/^["'“„‘«]|["”]$|\s(?:AND|OR|NOT)\b|&&|\|\|/.test(value)) return true;
    if (value.split(")").length > value.split("(").length) return true;
    return [...value.matchAll(/[\s,;&|]+/g)].some(({ 0: gap, index }) =>
      isField(fieldAtStart(value.slice(index + gap.length)) ?? ""),
    );
  }

  const parsed = condition();
  if (rest.trim() !== "") throw malformedCondition(text);
  return parsed;
}

/** Returns the comparisons of a condition, from left to right. */
export function comparisonsIn(condition: Condition): Comparison[] {
  return "parts" in condition ? condition.parts.flatMap(comparisonsIn) : [condition];
}

/** Formats a comparison as text. The value is quoted only if it could otherwise be read as part of the syntax. */
export function comparisonOf(field: string, operator: string, value: string): string {
  const needsQuotes = /^["'“„‘«]|["”]$|[=<>~()]|&&|\|\||\s(?:AND|OR|NOT)\b/.test(value);
  return field + operator + (needsQuotes ? quoted(value) : value.trim());
}

/** Puts a value in double quotes, so that a condition compares it exactly. */
export function quoted(value: string): string {
  return `"${value.replaceAll('"', '""')}"`;
}

/** A report on one condition of a filter that left a search without hits. */
export interface EmptyFilter {
  /** The condition, as text. */
  readonly condition: string;
  /** The field of the first comparison that no document meets, or else of the condition's first comparison. */
  readonly field: string;
  /** The number of documents that meet this condition, regardless of the query and the other conditions. */
  readonly documents: number;
  /** If no document meets the condition, up to five values of the field that are closest to the one asked for. */
  readonly nearest: string[];
}

/** Returns a sentence that tells the user why a condition left no hits. The caller appends the nearest values. */
export function filterNote({ condition, field, documents, nearest }: EmptyFilter): string {
  if (documents > 0)
    return `The query has hits, but the filter leaves none: ${condition} holds for ${documents} document${documents === 1 ? "" : "s"}.`;
  return `No document meets ${condition}.${nearest.length > 0 ? ` The nearest values of ${field} are:` : ""}`;
}
