/** Answers in words, such as "Strongly agree", as the numbers of their scale. */
import { invalidOption } from "../../errors.js";
import { mention } from "../../mentions.js";
import type { Column } from "./column.js";
import { listed, type Scale } from "./dataset.js";

/** The two ends of each scale that has a middle. */
const POLES = [
  ["disagree", "agree"],
  ["dissatisfied", "satisfied"],
  ["unlikely", "likely"],
  ["unimportant", "important"],
  ["inaccurate", "accurate"],
];
/** How far each word moves an answer from the middle. */
const DEGREES = [
  ["slightly", "a little", "mildly"],
  ["somewhat", "tend to", "rather", "partly", "partially", "moderately", "fairly"],
  ["mostly"],
  [""],
  ["very"],
  ["strongly"],
  ["very strongly", "extremely", "completely", "totally", "entirely", "definitely"],
];
const MIDDLE = ["neutral", "neither", "undecided", "neutral no opinion", "indifferent"];
const FREQUENCIES = [
  ["never"],
  ["almost never", "very rarely", "hardly ever"],
  ["rarely", "seldom"],
  ["occasionally"],
  ["sometimes"],
  ["about half the time"],
  ["fairly often"],
  ["often", "frequently"],
  ["very often", "very frequently", "usually", "most of the time"],
  ["almost always"],
  ["always"],
];
const NO_ANSWER =
  /^(i )?(dont know|do not know|not applicable|does not apply|prefer not to (say|answer)|no answer|no opinion|not sure|unsure)$/;
/** With so many answers, a level that an item lacks was not offered. */
const ENOUGH_ANSWERS = 50;
const LEAST_ITEMS = 3;

/** A family of scales gives each of its words a rank. A `mirrored` one has as many levels below 0 as above. */
interface Family {
  readonly ranks: ReadonlyMap<string, number>;
  readonly mirrored: boolean;
  /** Whether a level counts even if nobody chose it. */
  readonly fixed?: boolean;
}

const FAMILIES: readonly Family[] = [
  ...POLES.map(([no, yes]) => ({
    mirrored: true,
    ranks: new Map([
      ...[
        ...MIDDLE,
        ...["nor", "or"].flatMap((or) => [`neither ${yes} ${or} ${no}`, `neither ${no} ${or} ${yes}`]),
      ].map((words) => [words, 0] as const),
      ...DEGREES.flatMap((degrees, far) =>
        degrees.flatMap((degree) =>
          [no, yes].flatMap((pole) =>
            [`${degree} ${pole}`, `${pole} ${degree}`].map(
              (words) => [words.trim(), pole === no ? -far - 1 : far + 1] as const,
            ),
          ),
        ),
      ),
    ]),
  })),
  { mirrored: false, ranks: new Map(FREQUENCIES.flatMap((all, rank) => all.map((words) => [words, rank]))) },
];

/** Text without its letter case, punctuation and spare spaces. */
export function plainWords(text: string): string {
  const plain = text.normalize("NFKC").toLowerCase().replace(/['’]/g, "");
  return plain.replace(/[\s\p{P}]+/gu, " ").trim() || text.trim();
}

/** The number in a label such as "5 - Strongly agree" or "Agree (4)". */
function numbered(text: string): number | undefined {
  const [, before, label = "", after] = /^(?:(-?\d+)\W+)?(\D+?)(?:\W+(-?\d+)\W*)?$/.exec(text) ?? [];
  if ((before ?? after) === undefined) return undefined;
  return FAMILIES.some(({ ranks }) => ranks.has(plainWords(label))) ? Number(before ?? after) : undefined;
}

/** How many of the column's cells hold a word that passes. */
function cellsWith({ wordCells }: Column, passes: (text: string) => boolean): number {
  return [...(wordCells ?? [])].reduce(
    (total, [text, { rows }]) => total + (passes(text) ? rows.length : 0),
    0,
  );
}

/**
 * Turns the answers of these columns into numbers, in place, and returns the scales that it used. `levels` is the
 * user's own scale, lowest first. A column keeps the scale that `known` gives it.
 */
export function readScales(
  columns: readonly Column[],
  levels: readonly string[] | undefined,
  known: readonly Scale[] = [],
): Scale[] {
  const scales = new Map<string, { columns: string[]; levels: Record<string, number> }>();
  const apply = (column: Column, key: string, valueOf: (words: string) => number | undefined): void => {
    const scale = scales.get(key) ?? { columns: [], levels: Object.create(null) as Record<string, number> };
    scales.set(key, scale);
    scale.columns.push(column.name);
    column.recode((text) => {
      const value = valueOf(plainWords(text));
      if (value !== undefined) scale.levels[plainWords(text)] = value;
      return value ?? (NO_ANSWER.test(plainWords(text)) ? NaN : undefined);
    });
  };
  const unseen: (() => void)[] = [];
  const left = new Set(columns.filter(({ wordCells }) => wordCells?.size));
  for (const column of left) {
    const scale = known.find((one) => one.columns.includes(column.name));
    const saved = new Map(Object.entries(scale?.levels ?? {}));
    if (scale) apply(column, JSON.stringify(scale.levels), (words) => saved.get(words));
    else if (cellsWith(column, (text) => numbered(text) !== undefined) > column.words / 2)
      column.recode((text) => numbered(text) ?? (NO_ANSWER.test(plainWords(text)) ? NaN : undefined));
    else continue;
    left.delete(column);
  }
  for (const [f, family] of [...(levels ? [ownFamily(levels)] : []), ...FAMILIES].entries()) {
    const rankOf = (text: string): number | undefined => family.ranks.get(plainWords(text));
    const isKnown = (text: string): boolean => rankOf(text) !== undefined || NO_ANSWER.test(plainWords(text));
    const likely = [...left].filter(
      (column) =>
        column.numbers === 0 &&
        // "Neutral" alone does not tell which scale it is the middle of.
        cellsWith(column, (text) => rankOf(text) !== undefined && !(family.mirrored && rankOf(text) === 0)) >
          0,
    );
    const isMostly = (column: Column): boolean =>
      cellsWith(column, isKnown) > column.words / 2 ||
      [...column.wordCells!.keys()].filter(isKnown).length > column.wordCells!.size / 2;
    // Among items, another word is a mistake to report. In a column by itself, it shows that the column is just text.
    const areItems = likely.filter(isMostly).length >= (family.fixed ? 1 : LEAST_ITEMS);
    const members = likely.filter((column) =>
      areItems ? isMostly(column) : cellsWith(column, isKnown) === column.words,
    );
    const ranksOf = (some: readonly Column[]): number[] => {
      const seen = some.flatMap(({ wordCells }) =>
        [...wordCells!.keys()].flatMap((text) => rankOf(text) ?? []),
      );
      const all = family.fixed
        ? family.ranks.values()
        : family.mirrored
          ? [...seen, ...seen.map((r) => -r)]
          : seen;
      return [...new Set(all)].sort((a, b) => a - b);
    };
    const shared = ranksOf(members);
    for (const [column, own] of members.map((member) => [member, ranksOf([member])] as const)) {
      // A survey may have items of five levels beside items of seven.
      const ranks = family.mirrored && column.words >= ENOUGH_ANSWERS && own.length > 3 ? own : shared;
      const key = `${f} ${ranks.join()}`;
      apply(column, key, (words) => ranks.indexOf(family.ranks.get(words) ?? NaN) + 1 || undefined);
      left.delete(column);
      // New rows may have a level that nobody chose here.
      const { levels: seen } = scales.get(key)!;
      unseen.push(() =>
        ranks.forEach((rank, at) => {
          if (!Object.values(seen).includes(at + 1))
            seen[[...family.ranks].find(([, r]) => r === rank)![0]] = at + 1;
        }),
      );
    }
  }
  unseen.forEach((add) => add());
  return [...scales.values()].map(({ columns: names, levels: values }) => ({
    columns: names,
    levels: Object.fromEntries(Object.entries(values).sort((a, b) => a[1] - b[1])),
  }));
}

function ownFamily(levels: readonly string[]): Family {
  const ranks = new Map([levels].flat().map((text, rank) => [plainWords(String(text)), rank]));
  if (ranks.size > 1 && ranks.size === levels.length) return { ranks, mirrored: false, fixed: true };
  throw invalidOption(
    `${mention("levels")} needs two or more different answers, from the lowest to the highest.`,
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
