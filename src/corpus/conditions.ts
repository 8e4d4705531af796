// The syntax of a condition on metadata. AND binds more tightly than OR, and either may be in any letter case.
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
  /** Set for a bare value that reads like a mistyped condition, such as `a OR b`. It stands only if the field has that very value. */
  readonly isDoubtful: boolean;
}

export type Condition = Comparison | { readonly join: "AND" | "OR"; readonly parts: readonly Condition[] };

const MOST_BRACKETS = 100;
const LONGEST_FIELD = 1000;
const COMPARED = /^([^=!<>]+)(!=|!~|<=|>=|==?|<|>)(?![=<>])/;
const MATCHED = /^([^=!<>~]+)(~)/;
const CONNECTIVE = /(?<=[\s)"'])(AND|OR)(?=[\s(])/i;
/** A quote inside a quoted value is doubled, as in SQL and CSV. */
const QUOTED = /^\s*(?:"((?:[^"]|"")*)"|'((?:[^']|'')*)')(?=\s*(?:$|\)|(?:AND|OR)[\s(]))/i;

export function malformedCondition(condition: string): LatentError {
  return invalidOption(
    `Cannot read the condition ${JSON.stringify(condition)}. Write a field, one of = != < <= > >= ~ !~, and a value, as in 'year>=1990', and join such comparisons with AND, OR and brackets. Put a value that holds any of those in double quotes. A shell needs single quotes around it all.`,
    { option: "where" },
  );
}

/** `isField` tells the names of fields, which may hold brackets, a tilde or the word "and". */
export function parseCondition(text: string, isField: (name: string) => boolean): Condition {
  let rest = text;
  let depth = 0;

  /** The field and the operator that a text starts with. */
  const headOf = (start: string): RegExpExecArray | null => {
    const compared = COMPARED.exec(start.slice(0, LONGEST_FIELD));
    const matched = MATCHED.exec(start.slice(0, LONGEST_FIELD));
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
    if (!head || depth > MOST_BRACKETS) throw malformedCondition(text);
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

  /** A bare value ends at the bracket that closes its group, or at an AND or OR that another comparison follows. */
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

/** The comparisons of a condition, from left to right. */
export function comparisonsIn(condition: Condition): Comparison[] {
  return "parts" in condition ? condition.parts.flatMap(comparisonsIn) : [condition];
}

/** Writes a comparison. The value is quoted only if it would otherwise be read as part of the syntax. */
export function comparisonOf(field: string, operator: string, value: string): string {
  const needsQuotes = /^["'“„‘«]|["”]$|[=<>~()]|&&|\|\||\s(?:AND|OR|NOT)\b/.test(value);
  return field + operator + (needsQuotes ? quoted(value) : value.trim());
}

/** A value that is to be taken exactly. */
export function quoted(value: string): string {
  return `"${value.replaceAll('"', '""')}"`;
}

export interface EmptyFilter {
  readonly condition: string;
  readonly field: string;
  /** The documents that meet this condition, whatever the query and the others. */
  readonly documents: number;
  /** If there are none, the values of the field that come nearest. */
  readonly nearest: string[];
}

export function filterNote({ condition, field, documents, nearest }: EmptyFilter): string {
  if (documents > 0)
    return `The query has hits, but the filter leaves none: ${condition} holds for ${documents} document${documents === 1 ? "" : "s"}.`;
  return `No document meets ${condition}.${nearest.length > 0 ? ` The nearest values of ${field} are:` : ""}`;
}
