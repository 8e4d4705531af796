// Conditions as an object. Nothing in one is ever parsed, so a value may be any text that a user has typed.
import { invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import type { Metadata } from "../model/reader.js";
import { asNumber } from "../text/numbers.js";
import { timeReader } from "./column-values.js";
import { type Column, exactColumn, TOPIC, TOPIC_NAME } from "./fields.js";
import type { Snapshot } from "./snapshot.js";

type Value = string | number | boolean | Date;
type Bound = string | number | Date;
/** A value, any of several, or null for a document without the field. */
type Choice<Own> = Own | null | readonly (Own | null)[];

export interface Range<Own = Value> {
  readonly gt?: Bound;
  readonly gte?: Bound;
  readonly lt?: Bound;
  readonly lte?: Bound;
  readonly not?: Choice<Own>;
}

/** The values that a field of this type can be compared with. A list holds a value if one of its items is that. */
type ValueOf<Type> = unknown extends Type
  ? Value
  : Type extends readonly (infer Item)[]
    ? ValueOf<Item>
    : Extract<Type, Value>;
type Demand<Own> = Choice<Own> | Range<Own>;

/** What each field must be. All must hold. A member of an object has a dotted name, such as "author.name". */
export type Filter<Fields = Metadata> = {
  readonly [Name in keyof Fields]?: string extends Name ? unknown : Demand<ValueOf<Fields[Name]>>;
} & {
  readonly [Name in "id" | "title" | "modified" | `${string}.${string}`]?: Demand<Value>;
} & {
  /** This must not hold. */
  readonly not?: Filter<Fields>;
  /** At least one of these must hold. */
  readonly or?: readonly Filter<Fields>[];
};

type Test = (key: number) => boolean;

const MOST_DEPTH = 100;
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
  if (depth > MOST_DEPTH) refuse(`may be nested ${MOST_DEPTH} deep at most`);
  const inner = (part: unknown): Test => exactTest(snapshot, part, depth + 1);
  return all(
    Object.entries(filter).map(([name, demand]) => {
      if (name === "not") return negated(inner(demand));
      if (name !== "or") return fieldTest(testedColumn(snapshot, name), demand);
      const tests = Array.isArray(demand) ? demand.map(inner) : refuse("needs a list of objects for `or`");
      return (key) => tests.some((test) => test(key));
    }),
  );
}

/** A kept topic is met by its name as well as by its number. */
function testedColumn(snapshot: Snapshot, name: string): Column {
  const column = exactColumn(snapshot, name);
  if (name !== TOPIC || !snapshot.reader.state.keptTopics) return column;
  const names = exactColumn(snapshot, TOPIC_NAME).values;
  const values = snapshot.remember(
    "topics and their names",
    () => new Map(Array.from(column.values, ([key, cells]) => [key, [...cells, ...(names.get(key) ?? [])]])),
  );
  return { name, values };
}

function fieldTest(column: Column, demand: unknown): Test {
  if (!isObject(demand)) return choiceTest(column, demand);
  const bounds = Object.entries(demand).filter(([operator]) => operator !== "not");
  if (Object.keys(demand).length === 0) refuse(`has an empty object for the field ${column.name}`);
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
    ...("not" in demand ? [negated(choiceTest(column, demand.not))] : []),
  ]);
}

function choiceTest(column: Column, choice: unknown): Test {
  const choices: unknown[] = Array.isArray(choice) ? [...(choice as unknown[])] : [choice];
  const wanted = new Set(choices.filter((value) => value !== null).map((value) => textOf(column, value)));
  const isWanted = (cell: string): boolean => wanted.has(cell);
  const acceptsAbsence = choices.includes(null);
  return (key) => column.values.get(key)?.some(isWanted) ?? acceptsAbsence;
}

/** A value as a column has it. To pass over an undefined one would let a missing tenant see the documents of all. */
function textOf({ name }: Column, value: unknown): string {
  if (value instanceof Date && Number.isFinite(value.getTime())) return value.toISOString();
  if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return String(value);
  const given = typeof value === "object" && value !== null ? "this object" : String(value);
  return refuse(
    `cannot compare the field ${name} with ${given}. Give it a text, a number, a boolean or a date, or leave the field out`,
  );
}

/** Compares a cell with a bound: as a number, as a time or as text, whichever the bound is. NaN if the cell is of another kind. */
function comparerTo(column: Column, bound: unknown): (cell: string) => number {
  if (typeof bound === "number" && !Number.isNaN(bound)) return (cell) => asNumber(cell) - bound;
  const text = textOf(column, bound);
  const asTime = timeReader(column);
  const time = /^\d{4}-\d\d/.test(text) ? asTime(text) : NaN;
  if (!Number.isNaN(time)) return (cell) => asTime(cell) - time;
  // A number from a form or an address comes as text, and "9" is less than 10.
  if (/^-?\d+(?:\.\d+)?$/.test(text)) return comparerTo(column, Number(text));
  return (cell) => (cell < text ? -1 : Number(cell > text));
}
