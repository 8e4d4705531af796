// Parses JSON with a limit on its nesting and without rounding large integers, and inspects the values.
import { invalidInput, type LatentError } from "../errors.js";
import { limits, overLimit } from "./limits.js";
import { countLineFeeds } from "./lines.js";
import { checkMarkup } from "./memory.js";

export type Fields = Record<string, unknown>;

/**
 * Matches a whole JSON string or a number, such as `"a 1"` or `-1.5e3`. Matching strings skips the digits in
 * them.
 */
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * Returns true if `test` passes for `value` or for any value nested in it. `test` also receives the nesting
 * depth.
 */
function someNested(
  value: unknown,
  test: (part: unknown, depth: number) => boolean,
  depth: number = 0,
): boolean {
  if (test(value, depth)) return true;
  if (typeof value !== "object" || value === null) return false;
  return Object.values(value).some((part) => someNested(part, test, depth + 1));
}

const isTooDeep = (_: unknown, depth: number): boolean => depth > limits.dataDepth;
const isUnsafeInteger = (part: unknown): boolean => Number.isInteger(part) && !Number.isSafeInteger(part);
const isUnsafeOrTooDeep = (part: unknown, depth: number): boolean =>
  isUnsafeInteger(part) || isTooDeep(part, depth);

export function tooDeep(name: string, line: number): LatentError {
  const limit = `${limits.dataDepth} levels`;
  return overLimit(`${name}, line ${line}: the data nests past`, limit, "Flatten it.");
}

export function checkNesting(value: unknown, name: string, line: number): void {
  if (someNested(value, isTooDeep)) throw tooDeep(name, line);
}

/**
 * Parses JSON that starts on `line` of the file `name`. An integer too large for a double to hold exactly
 * becomes a string of its digits.
 */
export function parseJson(source: string, name: string, line: number): unknown {
  checkMarkup(name, source, "json");
  let value: unknown;
  try {
    value = JSON.parse(source);
  } catch (cause) {
    const { message } = cause as SyntaxError;
    const position = Number(/at position (\d+)/.exec(message)?.[1] ?? 0);
    const problem = message.replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, "");
    throw malformedJson(name, line + countLineFeeds(source, 0, position), problem, cause);
  }
  if (!someNested(value, isUnsafeOrTooDeep)) return value;
  checkNesting(value, name, line);
  return JSON.parse(
    source.replace(STRING_OR_NUMBER, (token) =>
      /^-?\d+$/.test(token) && isUnsafeInteger(Number(token)) ? `"${token}"` : token,
    ),
  );
}

export function malformedJson(name: string, line: number, problem: string, cause?: unknown): LatentError {
  const message = `${name}, line ${line}: not valid JSON (${problem.replace(/\s/g, " ")}). Correct or remove that record.`;
  return invalidInput(message, { cause });
}

/**
 * Returns a JSON value as text. For an array or an object, that is the strings, numbers and booleans inside
 * it, one to a line.
 */
export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  if (typeof value !== "object" || value === null) return "";
  return Object.values(value).map(textOf).filter(Boolean).join("\n");
}
