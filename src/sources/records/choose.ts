/** Chooses which fields of a file's records are the id, the title and the text. */
import { LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import { adviceOnNumbers } from "../formats.js";
import { looksNumeric } from "../grid/cells.js";
import { type Fields, textOf } from "../json-values.js";
import {
  fieldsNamed,
  IDS,
  LIKELY_IDS,
  LIKELY_TEXTS,
  LIKELY_TITLES,
  mayBeProse,
  normaliseFieldName,
  TEXTS,
  TITLES,
} from "./names.js";
import type { FieldChoice, RecordOptions } from "./types.js";

/** The minimum mean number of words at which a field counts as prose. */
const MIN_PROSE_WORDS = 4;
/** The maximum number of field names that an error message lists. */
const MAX_LISTED_FIELDS = 40;

/**
 * Finds the field that an option names: with exactly that spelling, or else ignoring case and outer white
 * space.
 */
function findField(fields: readonly string[], wanted: string): string | undefined {
  if (fields.includes(wanted)) return wanted;
  return fields.find((field) => field.trim().toLowerCase() === wanted.trim().toLowerCase());
}

/**
 * Chooses the id, title and text fields from the options and the field names alone. `usual` has the defaults
 * of a mailbox or a bibliographic export, which replace guessing. `text` is empty if the names do not
 * identify it.
 */
export function chooseByName(
  fields: readonly string[],
  options: RecordOptions,
  usual?: FieldChoice,
): FieldChoice {
  const [id, title, ...text] = [options.id, options.title, ...(options.text ?? [])].map((wanted) =>
    wanted === undefined ? undefined : findField(fields, wanted),
  );
  const unassigned = fields.filter((field) => ![id, title, ...text].includes(field));
  if (usual) {
    const ifUnassigned = (field?: string): string | undefined => unassigned.find((other) => other === field);
    return {
      id: options.id === undefined ? ifUnassigned(usual.id) : id,
      title: options.title === undefined ? ifUnassigned(usual.title) : title,
      text: (options.text?.length ? text : usual.text.map(ifUnassigned)).filter(
        (field) => field !== undefined,
      ),
    };
  }
  const texts = fieldsNamed(unassigned, TEXTS);
  const exact = texts.filter((field) => normaliseFieldName(field) === "text");
  const guessed = exact.length > 0 ? exact : unassigned.filter((field) => texts.includes(field));
  return {
    id: options.id === undefined ? fieldsNamed(unassigned, [...IDS, ...LIKELY_IDS])[0] : id,
    title: options.title === undefined ? fieldsNamed(unassigned, [...TITLES, ...LIKELY_TITLES])[0] : title,
    text: options.text?.length ? text.filter((field) => field !== undefined) : guessed,
  };
}

function listOf(fields: readonly string[]): string {
  const more = fields.length - MAX_LISTED_FIELDS;
  const shown = fields.slice(0, MAX_LISTED_FIELDS).map((field) => JSON.stringify(field.slice(0, 60)));
  return shown.join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** Throws `UNKNOWN_FIELD` if the option `id`, `title` or `text` names a field that the file does not have. */
export function checkChosen(fields: readonly string[], options: RecordOptions, name: string): void {
  const given = { id: [options.id], title: [options.title], text: options.text ?? [] };
  for (const [option, values] of Object.entries(given)) {
    const missing = values.find((value) => value !== undefined && !findField(fields, value));
    if (missing === undefined) continue;
    throw new LatentError(
      "UNKNOWN_FIELD",
      `${name} has no field "${missing}". Give ${mention(option)} one of: ${listOf(fields)}.`,
    );
  }
}

/**
 * Returns the mean number of words in a field, over the sample records in which it has any. URLs are ignored,
 * and two Chinese, Japanese or Thai characters count as one word.
 */
function meanWords(field: string, sample: readonly Fields[]): number {
  const counts = sample
    .map((record) => (Object.hasOwn(record, field) ? record[field] : undefined))
    .filter((value) => typeof value === "string" || (Array.isArray(value) && typeof value[0] === "string"))
    .map((value) =>
      textOf(value)
        .slice(0, 500)
        .replace(/\w+:\/\/\S+/g, ""),
    )
    .map((text) => text.match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}]{2}|\p{L}\S*/gu)?.length ?? 0)
    .filter((count) => count > 0);
  return counts.reduce((sum, count) => sum + count, 0) / Math.max(counts.length, 1);
}

/**
 * Chooses a file's id, title and text fields, from the names of the `fields` in its first records and, if
 * those do not identify the text, from their values in `sample`. Throws `AMBIGUOUS_INPUT` if the text is
 * still unclear.
 */
export function chooseForFile(
  fields: readonly string[],
  sample: readonly Fields[],
  options: RecordOptions,
  name: string,
): FieldChoice {
  checkChosen(fields, options, name);
  const choice = chooseByName(fields, options);
  if (choice.text.length > 0) return choice;
  const unassigned = fields.filter((field) => field !== choice.id && field !== choice.title);
  const withWords = unassigned.filter((field) => mayBeProse(field) && meanWords(field, sample) > 0);
  const likely = fieldsNamed(unassigned, LIKELY_TEXTS);
  const prose = withWords.filter((field) => meanWords(field, sample) >= MIN_PROSE_WORDS);
  const text = unassigned.filter((field) => likely.includes(field) || prose.includes(field));
  if (text.length === 1 || (text.length > 0 && text.length === likely.length)) {
    return { ...choice, text };
  }
  if (text.length === 0 && fieldsNamed(fields, TITLES).length > 0) return choice;
  const isNumeric = (field: string): boolean => sample.some((record) => looksNumeric(textOf(record[field])));
  const numeric = unassigned.filter((field) => !withWords.includes(field) && isNumeric(field));
  const hint =
    text.length === 0 && numeric.length > Math.max(1, withWords.length) ? adviceOnNumbers() : undefined;
  if (text.length === 0 && withWords.length === 1) {
    if (hint)
      options.onWarning?.(
        `${name} holds mostly numbers, and only the words of "${withWords[0]}" are indexed. ${hint}`,
      );
    return { ...choice, text: withWords };
  }
  throw new LatentError(
    "AMBIGUOUS_INPUT",
    `Cannot tell which field of ${name} is the text: it has ${listOf(fields)}.\nName it with ${mention("text")}, and if need be the others with ${mention("id")} and ${mention("title")}.${hint ? `\n${hint}` : ""}`,
  );
}
