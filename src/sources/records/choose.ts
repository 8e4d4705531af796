/** Which fields are the id, the title and the text. */
import { LatentError } from "../../errors.js";
import { mention } from "../../mentions.js";
import { adviceOnNumbers } from "../formats.js";
import { looksNumeric } from "../grid/cells.js";
import { type Fields, textOf } from "../json-values.js";
import {
  called,
  IDS,
  LIKELY_IDS,
  LIKELY_TEXTS,
  LIKELY_TITLES,
  mayBeProse,
  plain,
  TEXTS,
  TITLES,
} from "./names.js";
import type { FieldChoice, RecordOptions } from "./types.js";

const PROSE_WORDS = 4;
const LISTED_FIELDS = 40;

/** The field that an option names: in that spelling, or else in any letter case. */
function named(fields: readonly string[], wanted: string): string | undefined {
  if (fields.includes(wanted)) return wanted;
  return fields.find((field) => field.trim().toLowerCase() === wanted.trim().toLowerCase());
}

/** What the options and the names of the fields settle. `text` is empty if they settle none. */
export function chooseByName(
  fields: readonly string[],
  options: RecordOptions,
  usual?: FieldChoice,
): FieldChoice {
  const [id, title, ...text] = [options.id, options.title, ...(options.text ?? [])].map((wanted) =>
    wanted === undefined ? undefined : named(fields, wanted),
  );
  const free = fields.filter((field) => ![id, title, ...text].includes(field));
  if (usual) {
    const ifFree = (field?: string): string | undefined => free.find((other) => other === field);
    return {
      id: options.id === undefined ? ifFree(usual.id) : id,
      title: options.title === undefined ? ifFree(usual.title) : title,
      text: (options.text?.length ? text : usual.text.map(ifFree)).filter((field) => field !== undefined),
    };
  }
  const texts = called(free, TEXTS);
  const exact = texts.filter((field) => plain(field) === "text");
  const guessed = exact.length > 0 ? exact : free.filter((field) => texts.includes(field));
  return {
    id: options.id === undefined ? called(free, [...IDS, ...LIKELY_IDS])[0] : id,
    title: options.title === undefined ? called(free, [...TITLES, ...LIKELY_TITLES])[0] : title,
    text: options.text?.length ? text.filter((field) => field !== undefined) : guessed,
  };
}

function listOf(fields: readonly string[]): string {
  const more = fields.length - LISTED_FIELDS;
  const shown = fields.slice(0, LISTED_FIELDS).map((field) => JSON.stringify(field.slice(0, 60)));
  return shown.join(", ") + (more > 0 ? ` and ${more} more` : "");
}

export function checkChosen(fields: readonly string[], options: RecordOptions, name: string): void {
  const given = { id: [options.id], title: [options.title], text: options.text ?? [] };
  for (const [option, values] of Object.entries(given)) {
    const missing = values.find((value) => value !== undefined && !named(fields, value));
    if (missing === undefined) continue;
    throw new LatentError(
      "UNKNOWN_FIELD",
      `${name} has no field "${missing}". Give ${mention(option)} one of: ${listOf(fields)}.`,
    );
  }
}

/** The mean number of words in the field where it holds words. Two Han or Thai letters count as one. */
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

/** The choice for a file, from all the `fields` of its first records and from their values. */
export function chooseForFile(
  fields: readonly string[],
  sample: readonly Fields[],
  options: RecordOptions,
  name: string,
): FieldChoice {
  checkChosen(fields, options, name);
  const choice = chooseByName(fields, options);
  if (choice.text.length > 0) return choice;
  const free = fields.filter((field) => field !== choice.id && field !== choice.title);
  const worded = free.filter((field) => mayBeProse(field) && meanWords(field, sample) > 0);
  const likely = called(free, LIKELY_TEXTS);
  const prose = worded.filter((field) => meanWords(field, sample) >= PROSE_WORDS);
  const text = free.filter((field) => likely.includes(field) || prose.includes(field));
  if (text.length === 1 || (text.length > 0 && text.length === likely.length)) {
    return { ...choice, text };
  }
  if (text.length === 0 && called(fields, TITLES).length > 0) return choice;
  const isNumeric = (field: string): boolean => sample.some((record) => looksNumeric(textOf(record[field])));
  const numeric = free.filter((field) => !worded.includes(field) && isNumeric(field));
  const hint =
    text.length === 0 && numeric.length > Math.max(1, worded.length) ? adviceOnNumbers() : undefined;
  if (text.length === 0 && worded.length === 1) {
    if (hint)
      options.onWarning?.(
        `${name} holds mostly numbers, and only the words of "${worded[0]}" are indexed. ${hint}`,
      );
    return { ...choice, text: worded };
  }
  throw new LatentError(
    "AMBIGUOUS_INPUT",
    `Cannot tell which field of ${name} is the text: it has ${listOf(fields)}.\nName it with ${mention("text")}, and if need be the others with ${mention("id")} and ${mention("title")}.${hint ? `\n${hint}` : ""}`,
  );
}
