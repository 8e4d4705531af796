/** Which of a table's columns are analysed. */
import { invalidInput, LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import type { Column } from "./column.js";
import { listed, type SetAside } from "./dataset.js";
import type { Identifier } from "./identifiers.js";
import { unreadScale } from "./scales.js";
import type { Selection } from "./selection.js";

type Reason = SetAside["reason"] | undefined;

/** For each column, why it is no variable. */
export function reasonsAgainst(
  columns: readonly Column[],
  identifiers: ReadonlyMap<Column, Identifier>,
  platform: ReadonlySet<number>,
): Reason[] {
  return columns.map((column, j) => {
    if (platform.has(j)) return "platform";
    return column.isText ? "text" : column.numbers === 0 ? "empty" : identifiers.get(column);
  });
}

/**
 * A column that is `asked` for by name is analysed whatever speaks against it. A range or a pattern takes the variables
 * that it covers or, if it covers none, its other numbers. The columns in `left` are passed over in silence.
 */
export function chooseVariables(
  columns: readonly Column[],
  reasons: readonly Reason[],
  asked: readonly Selection[] | undefined,
  left: ReadonlySet<number>,
  source: string,
): { chosen: Column[]; setAside: SetAside[]; notes: string[] } {
  const covered = [...new Set(asked?.flatMap(({ all }) => all) ?? columns.keys())].filter(
    (j) => !left.has(j),
  );
  const hasNumbers = (j: number): boolean => !columns[j].isText && columns[j].numbers > 0;
  const forced = new Set(
    asked?.flatMap(({ all, named }) =>
      all.length === 1 ? all : (all.every((j) => reasons[j]) ? all : named).filter(hasNumbers),
    ),
  );
  const chosen = covered.filter((j) => forced.has(j) || !reasons[j]).map((j) => columns[j]);
  const aside = covered.filter((j) => !forced.has(j) && reasons[j]);
  const texts = aside.filter((j) => reasons[j] === "text").map((j) => columns[j]);
  const scale = unreadScale([...texts, ...chosen.filter(({ isText }) => isText)]);
  const advice =
    scale &&
    `${listed(scale.names)} hold answers in words: ${listed(scale.words)}. To analyse them, give the answers in their order with ${mention("levels")}`;
  // Two words, such as yes and no, are as often the traits of a row as the items of a scale.
  if (
    scale &&
    scale.names.length > chosen.filter(({ isText }) => !isText).length &&
    (scale.words.length > 2 || chosen.length < 2)
  ) {
    throw new LatentError(
      "AMBIGUOUS_INPUT",
      `${source}: ${advice}. To do without them, name the other ${mention("columns")}.`,
    );
  }
  if (chosen.length === 0) {
    const names = listed(columns.map(({ name }) => name));
    throw invalidInput(`${source} has no column of numbers to analyse. Its columns are ${names}.`);
  }
  for (const column of chosen) column.check(source);
  return {
    chosen,
    setAside: aside.map((j) => ({ column: columns[j].name, reason: reasons[j]! })),
    notes: [...texts.flatMap(mixedNote), ...(advice ? [`${advice}.`] : [])],
  };
}

/** Throws if a column was set aside on no better evidence than the look of its values, which ages or doses may have too. */
export function refuseDoubtfulColumns(
  setAside: readonly SetAside[],
  doubtful: ReadonlyMap<string, Identifier>,
  source: string,
): void {
  const unsure = setAside.filter(({ column, reason }) => doubtful.get(column) === reason);
  if (unsure.length === 0) return;
  const doubts = unsure.map(
    ({ column, reason }) => `column ${column} may ${reason === "id" ? "number the rows" : "hold dates"}`,
  );
  throw new LatentError(
    "AMBIGUOUS_INPUT",
    `${source}: ${listed(doubts)}, or be a measurement. Name it in ${mention("exclude")} to leave it out, or in ${mention("columns")} to analyse it: "*,${unsure[0].column}" adds it to the others.`,
  );
}

/** Says why a column with many numbers in it was taken for text. */
function mixedNote({ name, numbers, words, firstWord }: Column): string[] {
  if (!firstWord || 3 * numbers < words) return [];
  return [
    `Column ${name} mixes numbers with words, such as "${firstWord.text}" on line ${firstWord.line}. To analyse it, correct them, or declare them as missing with ${mention("na")}.`,
  ];
}
