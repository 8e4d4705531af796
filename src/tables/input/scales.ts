/** Converts text answers on a rating scale, such as "Strongly agree", to numbers. */
import { appendTo } from "../../arrays.js";
import { invalidOption } from "../../errors.js";
import { mention } from "../../mentions.js";
import { parseNumeral } from "../../text/numbers.js";
import type { Column } from "./column.js";
import { formatList, type Scale } from "./dataset.js";
import { NO_ANSWER, normaliseAnswer, type Ranks, BUILT_IN_SCALES } from "./scale-words.js";

/** Maps each answer of a rating scale, normalised by `normaliseAnswer`, to its number. */
type Levels = ReadonlyMap<string, number>;

/**
 * The number of answers from which a survey item's own answers decide its levels. If it then has neither
 * "slightly agree" nor "slightly disagree", for example, those are assumed not to have been offered.
 */
const MIN_ANSWERS_PER_ITEM = 50;
/**
 * The total number of answers from which a bipolar scale's unused levels are assumed not to have been
 * offered. With fewer, the opposite of each used level is added to the scale.
 */
const MIN_ANSWERS_PER_SCALE = 200;
const MIN_ITEMS = 3;

/**
 * Converts the columns' text answers to numbers, in place, and returns the rating scales that were used. A
 * column gets the first of these that fits: its scale in `known` (from a saved model), the user's scale
 * `given` (lowest answer first), the numbers in labels such as "Agree (4)", or a built-in English scale.
 */
export function readScales(
  columns: readonly Column[],
  given: readonly string[] | undefined,
  known: readonly Scale[] = [],
): Scale[] {
  const remaining = new Set(columns.filter(({ wordCells }) => wordCells?.size));
  const scales = new Map<string, string[]>();
  const apply = (column: Column, levels: Levels): void => {
    column.recode(
      (text) =>
        levels.get(normaliseAnswer(text)) ?? (NO_ANSWER.test(normaliseAnswer(text)) ? NaN : undefined),
    );
    const key = JSON.stringify([...levels].sort((a, b) => a[1] - b[1]));
    appendTo(scales, key, column.name);
    remaining.delete(column);
  };
  for (const column of remaining) {
    const scale = known.find((one) => one.columns.includes(column.name));
    if (scale) apply(column, new Map(Object.entries(scale.levels)));
  }
  if (given) {
    const own = userLevels(given);
    const hasNumbers = [...own.keys()].some((words) => parseNumeral(words));
    for (const column of itemsAmong([...remaining], own, 1))
      if (hasNumbers || column.numberCount === 0) apply(column, own);
  }
  for (const column of remaining) {
    if (countCellsWith(column, (text) => numberInLabel(text) !== undefined) <= column.wordCount / 2) continue;
    column.recode((text) => numberInLabel(text) ?? (NO_ANSWER.test(normaliseAnswer(text)) ? NaN : undefined));
    remaining.delete(column);
  }
  for (const ranks of BUILT_IN_SCALES) {
    // A column matches a scale only if it has an answer other than the neutral one (rank 0), because
    // "Neutral" belongs to several scales.
    const likely = [...remaining].filter(
      (column) => column.numberCount === 0 && wordsOf(column).some((words) => ranks.get(words)),
    );
    for (const [column, levels] of levelsOf(itemsAmong(likely, ranks, MIN_ITEMS), ranks))
      apply(column, levels);
  }
  return Array.from(scales, ([key, names]) => ({
    columns: names,
    levels: Object.fromEntries(JSON.parse(key) as [string, number][]),
  }));
}

function wordsOf({ wordCells }: Column): string[] {
  return Array.from(wordCells?.keys() ?? [], normaliseAnswer);
}

function countCellsWith({ wordCells }: Column, passes: (text: string) => boolean): number {
  return [...(wordCells ?? [])].reduce(
    (total, [text, { rows }]) => total + (passes(text) ? rows.length : 0),
    0,
  );
}

/**
 * Returns the number in a label such as "5 - Strongly agree" or "Agree (4)". Returns NaN for a non-response
 * such as "6 - Don't know", and undefined for any other text.
 */
function numberInLabel(text: string): number | undefined {
  const [, before, label = "", after] = /^(?:(-?\d+)\W+)?(\D+?)(?:\W+(-?\d+)\W*)?$/.exec(text) ?? [];
  if ((before ?? after) === undefined) return undefined;
  if (NO_ANSWER.test(normaliseAnswer(label))) return NaN;
  return BUILT_IN_SCALES.some((ranks) => ranks.has(normaliseAnswer(label)))
    ? Number(before ?? after)
    : undefined;
}

/**
 * Returns the columns whose answers are mostly on `scale`. If there are at least `minItems` of them, all are
 * returned, and `Column.check` later rejects any word that is not on the scale. With fewer, a column that has
 * such a word is taken to be ordinary text, and is not returned.
 */
function itemsAmong(columns: readonly Column[], scale: Levels, minItems: number): Column[] {
  const isKnown = (text: string): boolean =>
    scale.has(normaliseAnswer(text)) || NO_ANSWER.test(normaliseAnswer(text));
  const items = columns.filter(
    (column) =>
      countCellsWith(column, isKnown) > column.wordCount / 2 ||
      wordsOf(column).filter(isKnown).length > wordsOf(column).length / 2,
  );
  return items.length >= minItems ? items : items.filter((column) => wordsOf(column).every(isKnown));
}

/**
 * Returns each survey item's mapping from answers to numbers. The levels in use are numbered consecutively
 * from 1, in the order of their ranks.
 */
function levelsOf(items: readonly Column[], ranks: Ranks): [Column, Levels][] {
  const used = new Map(
    items.flatMap(wordsOf).flatMap((words) => (ranks.has(words) ? [[words, ranks.get(words)!]] : [])),
  );
  const isBipolar =
    [...used.values()].every(Number.isInteger) && [...used.values()].some((rank) => rank <= 0);
  if (isBipolar && items.reduce((answers, { wordCount }) => answers + wordCount, 0) < MIN_ANSWERS_PER_SCALE) {
    for (const rank of [...used.values()])
      if (![...used.values()].includes(-rank))
        used.set([...ranks].find(([, other]) => other === -rank)![0], -rank);
  }
  const shared = [...new Set(used.values())].sort((a, b) => a - b);
  return items.map((column) => {
    // An item may skip levels that other items use, because a survey may mix five-point and seven-point
    // items.
    const own = new Set(wordsOf(column).map((words) => Math.abs(ranks.get(words) ?? NaN)));
    const steps = shared.filter(
      (rank, at) => own.has(Math.abs(rank)) || at === 0 || at === shared.length - 1,
    );
    const order = isBipolar && column.wordCount >= MIN_ANSWERS_PER_ITEM && steps.length > 3 ? steps : shared;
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

/**
 * Numbers the answers in the user's `levels` option consecutively. The numbering starts at 1, unless numeric
 * answers fix another start: in Never, 1, 2, 3, Always, "Never" is 0.
 */
function userLevels(given: readonly string[]): Levels {
  const texts = [given].flat().map(String);
  const starts = new Set(
    texts.flatMap((text, at) => (parseNumeral(text) ? parseNumeral(text)!.value - at : [])),
  );
  const [start = 1] = starts;
  const levels = new Map(texts.map((text, at) => [normaliseAnswer(text), start + at]));
  if (levels.size > 1 && levels.size === texts.length && starts.size <= 1) return levels;
  throw invalidOption(
    `${mention("levels")} needs two or more different answers, from the lowest to the highest. Any numbers among them must count up by one for each.`,
  );
}

export function describeScale({ columns, levels }: Scale): string {
  const values = Object.entries(levels).map(([words, value]) => `${words} = ${value}`);
  return `Read ${formatList(columns)} as numbers: ${values.join(", ")}.`;
}

/**
 * Looks for an unrecognised rating scale: three or more text columns that use the same few words. Returns the
 * names of the largest such set of columns, and their words.
 */
export function findUnrecognisedScale(
  columns: readonly Column[],
): { names: string[]; words: string[] } | undefined {
  const textColumns = columns.flatMap(({ name, wordCells, wordCount, noneRows }) =>
    wordCells && wordCells.size <= 12 && wordCount >= 3 * wordCells.size
      ? [{ name, words: [...(noneRows.length > 0 ? ["None"] : []), ...wordCells.keys()] }]
      : [],
  );
  const columnsByWord = new Map<string, typeof textColumns>();
  for (const column of textColumns) {
    for (const word of column.words) {
      appendTo(columnsByWord, word, column);
    }
  }
  const [largestSet = []] = [...columnsByWord.values()].sort((a, b) => b.length - a.length);
  const words = [...new Set(largestSet.flatMap((column) => column.words))];
  return largestSet.length >= MIN_ITEMS && words.length <= 12
    ? { names: largestSet.map(({ name }) => name), words }
    : undefined;
}
