/** Answers in words, such as "Strongly agree", as the numbers of their scale. */
import { invalidOption } from "../../errors.js";
import { mention } from "../../mentions.js";
import { parseNumeral } from "../../text/numbers.js";
import type { Column } from "./column.js";
import { listed, type Scale } from "./dataset.js";
import { NO_ANSWER, plainWords, type Ranks, USUAL_SCALES } from "./scale-words.js";

/** The number of each answer, in plain words. */
type Levels = ReadonlyMap<string, number>;

/** With so many answers, a level that an item lacks was not offered; and with so many, one that all the items lack. */
const ENOUGH_FOR_ITEM = 50;
const ENOUGH_FOR_SCALE = 200;
const LEAST_ITEMS = 3;

/**
 * Turns the answers of these columns into numbers, in place, and returns the scales that it used. `given` is the
 * user's own scale, lowest first. A column keeps the scale that `known` gives it.
 */
export function readScales(
  columns: readonly Column[],
  given: readonly string[] | undefined,
  known: readonly Scale[] = [],
): Scale[] {
  const left = new Set(columns.filter(({ wordCells }) => wordCells?.size));
  const scales = new Map<string, string[]>();
  const apply = (column: Column, levels: Levels): void => {
    column.recode(
      (text) => levels.get(plainWords(text)) ?? (NO_ANSWER.test(plainWords(text)) ? NaN : undefined),
    );
    const key = JSON.stringify([...levels].sort((a, b) => a[1] - b[1]));
    if (!scales.get(key)?.push(column.name)) scales.set(key, [column.name]);
    left.delete(column);
  };
  for (const column of left) {
    const scale = known.find((one) => one.columns.includes(column.name));
    if (scale) apply(column, new Map(Object.entries(scale.levels)));
  }
  if (given) {
    const own = ownLevels(given);
    const hasNumbers = [...own.keys()].some((words) => parseNumeral(words));
    for (const column of itemsAmong([...left], own, 1))
      if (hasNumbers || column.numbers === 0) apply(column, own);
  }
  for (const column of left) {
    if (cellsWith(column, (text) => numbered(text) !== undefined) <= column.words / 2) continue;
    column.recode((text) => numbered(text) ?? (NO_ANSWER.test(plainWords(text)) ? NaN : undefined));
    left.delete(column);
  }
  for (const ranks of USUAL_SCALES) {
    // "Neutral" alone does not tell which scale it is the middle of.
    const likely = [...left].filter(
      (column) => column.numbers === 0 && wordsOf(column).some((words) => ranks.get(words)),
    );
    for (const [column, levels] of levelsOf(itemsAmong(likely, ranks, LEAST_ITEMS), ranks))
      apply(column, levels);
  }
  return Array.from(scales, ([key, names]) => ({
    columns: names,
    levels: Object.fromEntries(JSON.parse(key) as [string, number][]),
  }));
}

function wordsOf({ wordCells }: Column): string[] {
  return Array.from(wordCells?.keys() ?? [], plainWords);
}

/** How many of the column's cells hold a word that passes. */
function cellsWith({ wordCells }: Column, passes: (text: string) => boolean): number {
  return [...(wordCells ?? [])].reduce(
    (total, [text, { rows }]) => total + (passes(text) ? rows.length : 0),
    0,
  );
}

/** The number in a label such as "5 - Strongly agree" or "Agree (4)". "6 - Don't know" is NaN. */
function numbered(text: string): number | undefined {
  const [, before, label = "", after] = /^(?:(-?\d+)\W+)?(\D+?)(?:\W+(-?\d+)\W*)?$/.exec(text) ?? [];
  if ((before ?? after) === undefined) return undefined;
  if (NO_ANSWER.test(plainWords(label))) return NaN;
  return USUAL_SCALES.some((ranks) => ranks.has(plainWords(label))) ? Number(before ?? after) : undefined;
}

/** Among `least` items, another word is a mistake to report. In a column by itself, it shows that the column is just text. */
function itemsAmong(columns: readonly Column[], scale: Levels, least: number): Column[] {
  const isKnown = (text: string): boolean => scale.has(plainWords(text)) || NO_ANSWER.test(plainWords(text));
  const items = columns.filter(
    (column) =>
      cellsWith(column, isKnown) > column.words / 2 ||
      wordsOf(column).filter(isKnown).length > wordsOf(column).length / 2,
  );
  return items.length >= least ? items : items.filter((column) => wordsOf(column).every(isKnown));
}

/** Numbers the answers that the items have, from 1. */
function levelsOf(items: readonly Column[], ranks: Ranks): [Column, Levels][] {
  const used = new Map(
    items.flatMap(wordsOf).flatMap((words) => (ranks.has(words) ? [[words, ranks.get(words)!]] : [])),
  );
  const hasTwoPoles =
    [...used.values()].every(Number.isInteger) && [...used.values()].some((rank) => rank <= 0);
  if (hasTwoPoles && items.reduce((answers, { words }) => answers + words, 0) < ENOUGH_FOR_SCALE) {
    for (const rank of [...used.values()])
      if (![...used.values()].includes(-rank))
        used.set([...ranks].find(([, other]) => other === -rank)![0], -rank);
  }
  const shared = [...new Set(used.values())].sort((a, b) => a - b);
  return items.map((column) => {
    // A survey may have items of five levels beside items of seven.
    const own = new Set(wordsOf(column).map((words) => Math.abs(ranks.get(words) ?? NaN)));
    const steps = shared.filter(
      (rank, at) => own.has(Math.abs(rank)) || at === 0 || at === shared.length - 1,
    );
    const order = hasTwoPoles && column.words >= ENOUGH_FOR_ITEM && steps.length > 3 ? steps : shared;
    return [
      column,
      new Map(
        [...used].flatMap(([words, rank]) =>
          order.includes(rank) ? [[words, order.indexOf(rank) + 1]] : [],
        ),
      ),
    ];
  });
}

/** From 1, unless some of the levels are numbers, as in Never, 1, 2, 3, Always. */
function ownLevels(given: readonly string[]): Levels {
  const texts = [given].flat().map(String);
  const starts = new Set(
    texts.flatMap((text, at) => (parseNumeral(text) ? parseNumeral(text)!.value - at : [])),
  );
  const [start = 1] = starts;
  const levels = new Map(texts.map((text, at) => [plainWords(text), start + at]));
  if (levels.size > 1 && levels.size === texts.length && starts.size <= 1) return levels;
  throw invalidOption(
    `${mention("levels")} needs two or more different answers, from the lowest to the highest. Any numbers among them must count up by one for each.`,
  );
}

export function describeScale({ columns, levels }: Scale): string {
  const values = Object.entries(levels).map(([words, value]) => `${words} = ${value}`);
  return `Read ${listed(columns)} as numbers: ${values.join(", ")}.`;
}

/** The largest set of three or more text columns that draw on the same few words, as the items of one scale do. */
export function unreadScale(columns: readonly Column[]): { names: string[]; words: string[] } | undefined {
  const worded = columns.flatMap(({ name, wordCells, words, nones }) =>
    wordCells && wordCells.size <= 12 && words >= 3 * wordCells.size
      ? [{ name, words: [...(nones.length > 0 ? ["None"] : []), ...wordCells.keys()] }]
      : [],
  );
  const users = new Map<string, typeof worded>();
  for (const column of worded) {
    for (const word of column.words) (users.get(word) ?? users.set(word, []).get(word)!).push(column);
  }
  const [most = []] = [...users.values()].sort((a, b) => b.length - a.length);
  const words = [...new Set(most.flatMap((column) => column.words))];
  return most.length >= LEAST_ITEMS && words.length <= 12
    ? { names: most.map(({ name }) => name), words }
    : undefined;
}
