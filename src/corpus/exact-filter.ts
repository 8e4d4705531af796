// Filters that are written as objects. A value in one is never parsed as a condition, so it may be any text
// that a user typed.
import { invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import type { Metadata } from "../model/reader.js";
import { asNumber } from "../text/numbers.js";
import { timeReader } from "./column-values.js";
import { type Column, exactColumn, TOPIC, TOPIC_NAME } from "./fields.js";
import type { Snapshot } from "./snapshot.js";

/** A value that a field can be compared with. It is compared as text, and a `Date` as its ISO 8601 text. */
type Value = string | number | boolean | Date;
/**
 * A limit of a range. A number, or the text of one, is compared by size, a `Date` or an ISO 8601 date by
 * time, and any other text character by character.
 */
type Bound = string | number | Date;
/** A test of equality: one value, an array of acceptable values, or null for a document that lacks the field. */
type Choice<Own> = Own | null | readonly (Own | null)[];

/** A test of a field against limits and excluded values. Every member that is given must be satisfied. */
export interface Range<Own = Value> {
  /** The field must be greater than this limit. */
  readonly gt?: Bound;
  /** The field must be greater than or equal to this limit. */
  readonly gte?: Bound;
  /** The field must be less than this limit. */
  readonly lt?: Bound;
  /** The field must be less than or equal to this limit. */
  readonly lte?: Bound;
  /** The field must not have this value, or any value of this array. With null, the field must be present. */
  readonly not?: Choice<Own>;
}

/**
 * The type of the values that a field of type `Type` can be compared with. An array field matches a value if
 * any of its items does.
 */
type ValueOf<Type> = unknown extends Type
  ? Value
  : Type extends readonly (infer Item)[]
    ? ValueOf<Item>
    : Extract<Type, Value>;
/** The test that a filter applies to one field: equality with a value or with one of several, or a range. */
type FieldConstraint<Own> = Choice<Own> | Range<Own>;

/**
 * A filter on metadata, as an object that maps field names to tests, all of which a document must pass. Names
 * and values are exact, so letter case, accents and spaces count. A member of a nested object has a dotted
 * name, such as "author.name".
 */
export type Filter<Fields = Metadata> = {
  readonly [Name in keyof Fields]?: string extends Name ? unknown : FieldConstraint<ValueOf<Fields[Name]>>;
} & {
  readonly [Name in "id" | "title" | "modified" | `${string}.${string}`]?: FieldConstraint<Value>;
} & {
  /** A filter that the document must not pass. */
  readonly not?: Filter<Fields>;
  /** Filters of which the document must pass at least one. */
  readonly or?: readonly Filter<Fields>[];
};

type Test = (key: number) => boolean;

const MAX_DEPTH = 100;
const BOUNDS: Readonly<Record<string, (order: number) => boolean>> = {
  gt: (order) => order > 0,
  gte: (order) => order >= 0,
  lt: (order) => order < 0,
  lte: (order) => order <= 0,
};

function refuse(fault: string): never {
  throw invalidOption(`${mention("where")} ${fault}.`);
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  Object.prototype.toString.call(value) === "[object Object]";

const all = (tests: readonly Test[]): Test =>
  tests.length === 1 ? tests[0] : (key) => tests.every((test) => test(key));
const negated =
  (test: Test): Test =>
  (key) =>
    !test(key);

export function exactTest(snapshot: Snapshot, filter: unknown, depth: number = 0): Test {
  if (!isObject(filter)) refuse(`must be a condition as text or as an object, not ${String(filter)}`);
  if (depth > MAX_DEPTH) refuse(`may be nested ${MAX_DEPTH} deep at most`);
  const inner = (part: unknown): Test => exactTest(snapshot, part, depth + 1);
  return all(
    Object.entries(filter).map(([name, constraint]) => {
      if (name === "not") return negated(inner(constraint));
      if (name !== "or") return fieldTest(testedColumn(snapshot, name), constraint);
      const tests = Array.isArray(constraint)
        ? constraint.map(inner)
        : refuse("needs a list of objects for `or`");
      return (key) => tests.some((test) => test(key));
    }),
  );
}

/**
 * Returns the column that a filter tests for a field. If the index stores topics, the `topic` column has each
 * topic's name as well as its number, so that either matches.
 */
function testedColumn(snapshot: Snapshot, name: string): Column {
  const column = exactColumn(snapshot, name);
  if (name !== TOPIC || !snapshot.reader.state.keptTopics) return column;
  const names = exactColumn(snapshot, TOPIC_NAME).values;
  const values = snapshot.memoise(
    "topics and their names",
    () => new Map(Array.from(column.values, ([key, cells]) => [key, [...cells, ...(names.get(key) ?? [])]])),
  );
  return { name, values };
}

function fieldTest(column: Column, constraint: unknown): Test {
  if (!isObject(constraint)) return choiceTest(column, constraint);
  const bounds = Object.entries(constraint).filter(([operator]) => operator !== "not");
  if (Object.keys(constraint).length === 0) refuse(`has an empty object for the field ${column.name}`);
  const tests = bounds.map(([operator, bound]) => {
    if (!Object.hasOwn(BOUNDS, operator))
      refuse(
        `has "${operator}" for the field ${column.name}, which takes only gt, gte, lt, lte and not. A member of an object is named like "${column.name}.${operator}"`,
      );
    const compare = comparerTo(column, bound);
    return (cell: string): boolean => BOUNDS[operator](compare(cell));
  });
  const verdicts = new Map<string, boolean>();
  const isWithin = (cell: string): boolean => {
    if (!verdicts.has(cell))
      verdicts.set(
        cell,
        tests.every((test) => test(cell)),
      );
    return verdicts.get(cell) as boolean;
  };
  return all([
    ...(tests.length > 0 ? [(key: number): boolean => column.values.get(key)?.some(isWithin) ?? false] : []),
    ...("not" in constraint ? [negated(choiceTest(column, constraint.not))] : []),
  ]);
}

function choiceTest(column: Column, choice: unknown): Test {
  const choices: unknown[] = Array.isArray(choice) ? [...(choice as unknown[])] : [choice];
  const wanted = new Set(choices.filter((value) => value !== null).map((value) => textOf(column, value)));
  const isWanted = (cell: string): boolean => wanted.has(cell);
  const acceptsAbsence = choices.includes(null);
  return (key) => column.values.get(key)?.some(isWanted) ?? acceptsAbsence;
}

/**
 * Converts a filter's value to the text that a column stores. An undefined value is an error, because
 * ignoring it would let a request with a missing tenant see every tenant's documents.
 */
function textOf({ name }: Column, value: unknown): string {
  if (value instanceof Date && Number.isFinite(value.getTime())) return value.toISOString();
  if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return String(value);
  const given = typeof value === "object" && value !== null ? "this object" : String(value);
  return refuse(
    `cannot compare the field ${name} with ${given}. Give it a text, a number, a boolean or a date, or leave the field out`,
  );
}

/**
 * Returns a function that compares a field value with a bound: as a number, a time or text, according to the
 * bound's type. The function returns a negative, zero or positive number, or NaN for a value of another type.
 */
function comparerTo(column: Column, bound: unknown): (cell: string) => number {
  if (typeof bound === "number" && !Number.isNaN(bound)) return (cell) => asNumber(cell) - bound;
  const text = textOf(column, bound);
  const asTime = timeReader(column);
  const time = /^\d{4}-\d\d/.test(text) ? asTime(text) : NaN;
  if (!Number.isNaN(time)) return (cell) => asTime(cell) - time;
  // A number from a web form or a URL arrives as text, but must still be compared by size: "9" is less than
  // "10".
  if (/^-?\d+(?:\.\d+)?$/.test(text)) return comparerTo(column, Number(text));
  return (cell) => (cell < text ? -1 : Number(cell > text));
}
