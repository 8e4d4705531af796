/** Decides which of a table's columns are analysed as variables. */
import { invalidInput, LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import type { Column } from "./column.js";
import { formatList, type SetAside } from "./dataset.js";
import type { Identifier } from "./identifiers.js";
import { findUnrecognisedScale } from "./scales.js";
import type { Selection } from "./selection.js";

type Reason = SetAside["reason"] | undefined;

/** Returns, for each column, the reason to leave it out of the analysis, or undefined if there is none. */
export function exclusionReasons(
  columns: readonly Column[],
  identifiers: ReadonlyMap<Column, Identifier>,
  platform: ReadonlySet<number>,
): Reason[] {
  return columns.map((column, j) => {
    if (platform.has(j)) return "platform";
    if (column.isText) return "text";
    if (column.numberCount === 0) return "empty";
    return identifiers.get(column);
  });
}

/**
 * Chooses the columns to analyse. A column's entry in `reasons` leaves it out, unless `asked` selects it on
 * its own, or it is numeric and ends a range. If every column in a range or pattern has a reason, the numeric
 * ones are chosen. The columns in `skipped` are left out without being reported.
 */
export function chooseVariables(
  columns: readonly Column[],
  reasons: readonly Reason[],
  asked: readonly Selection[] | undefined,
  skipped: ReadonlySet<number>,
  source: string,
): { chosen: Column[]; setAside: SetAside[]; notes: string[] } {
  const covered = [...new Set(asked?.flatMap(({ all }) => all) ?? columns.keys())].filter(
    (j) => !skipped.has(j),
  );
  const hasNumbers = (j: number): boolean => !columns[j].isText && columns[j].numberCount > 0;
  const forced = new Set(
    asked?.flatMap(({ all, named }) =>
      all.length === 1 ? all : (all.every((j) => reasons[j]) ? all : named).filter(hasNumbers),
    ),
  );
  const chosen = covered.filter((j) => forced.has(j) || !reasons[j]).map((j) => columns[j]);
  const aside = covered.filter((j) => !forced.has(j) && reasons[j]);
  const texts = aside.filter((j) => reasons[j] === "text").map((j) => columns[j]);
  const scale = findUnrecognisedScale([...texts, ...chosen.filter(({ isText }) => isText)]);
  const advice =
    scale &&
    `${formatList(scale.names)} hold answers in words: ${formatList(scale.words)}. To analyse them, give the answers in their order with ${mention("levels")}`;
  // Columns with only two answers, such as yes and no, are as likely to be attributes as survey items. They
  // cause the error about an unrecognised rating scale only if fewer than two columns were chosen.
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
    const names = formatList(columns.map(({ name }) => name));
    throw invalidInput(`${source} has no column of numbers to analyse. Its columns are ${names}.`);
  }
  for (const column of chosen) column.check(source);
  return {
    chosen,
    setAside: aside.map((j) => ({ column: columns[j].name, reason: reasons[j]! })),
    notes: [...texts.flatMap(mixedColumnWarning), ...(advice ? [`${advice}.`] : [])],
  };
}

/**
 * Throws `AMBIGUOUS_INPUT` if a column was left out only because its values look like ids or dates. Real
 * measurements, such as ages or doses, can look the same, so the user must decide.
 */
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
    `${source}: ${formatList(doubts)}, or be a measurement. Name it in ${mention("exclude")} to leave it out, or in ${mention("columns")} to analyse it: "*,${unsure[0].column}" adds it to the others.`,
  );
}

/**
 * Returns a warning that explains why a column with many numbers was treated as text, or no warning if it has
 * few numbers.
 */
function mixedColumnWarning({ name, numberCount, wordCount, firstWord }: Column): string[] {
  if (!firstWord || 3 * numberCount < wordCount) return [];
  return [
    `Column ${name} mixes numbers with words, such as "${firstWord.text}" on line ${firstWord.line}. To analyse it, correct them, or declare them as missing with ${mention("na")}.`,
  ];
}
