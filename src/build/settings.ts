import { invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import { BOILERPLATE_CHOICES, DEFAULT_SETTINGS, type Settings } from "../model/settings.js";
import type { Space } from "../model/space.js";
import { fraction, oneOf, stringList, wholeNumber } from "../options.js";
import { WEIGHTINGS } from "../terms/weighting.js";
import { CHOSEN_MARKS, type SearchFields } from "../text/marks.js";
import { knownLanguages } from "../text/stop-words.js";

/** Returns the stored settings, overridden by the given ones. Throws INVALID_OPTION if a value is invalid. */
export function mergeSettings(stored: Settings, given: Partial<Settings>): Settings {
  const pick = <Name extends keyof Settings>(name: Name): Settings[Name] =>
    given[name] === undefined ? (stored[name] ?? DEFAULT_SETTINGS[name]) : given[name];
  const dimensions = pick("dimensions");
  const wordList = (name: "stopWords" | "keepWords"): string[] =>
    [...new Set(stringList(name, pick(name)))].sort();
  const notOneWord = wordList("keepWords").find((word) => /[\s;./]/.test(word));
  if (notOneWord !== undefined)
    throw invalidOption(
      `${mention("keepWords")} takes a list of single words, and "${notOneWord}" is not one.`,
      { option: "keepWords" },
    );
  return {
    dimensions: dimensions === null ? null : wholeNumber("dimensions", dimensions),
    weighting: oneOf("weighting", pick("weighting"), WEIGHTINGS),
    language: given.language === undefined ? stored.language : languageCode(given.language),
    stopWords: wordList("stopWords"),
    keepWords: wordList("keepWords"),
    searchFields: checkSearchFields(pick("searchFields")),
    minFrequency: wholeNumber("minFrequency", pick("minFrequency")),
    maxTerms: wholeNumber("maxTerms", pick("maxTerms")),
    boilerplate: oneOf("boilerplate", pick("boilerplate"), BOILERPLATE_CHOICES),
    tolerance: fraction("tolerance", pick("tolerance")),
    seed: wholeNumber("seed", pick("seed"), 0),
  };
}

const MAX_FIELD_WEIGHT = 100;

function checkSearchFields(fields: SearchFields): SearchFields {
  const refuse = (fault: string): never => {
    throw invalidOption(`${mention("searchFields")} ${fault}.`);
  };
  if (typeof fields !== "object" || fields === null || Array.isArray(fields))
    refuse("must give each field its weight, as in { author: 2 }");
  const entries = Object.entries(fields).sort(([a], [b]) => (a < b ? -1 : 1));
  if (entries.length > CHOSEN_MARKS.length) refuse(`may name at most ${CHOSEN_MARKS.length} fields`);
  if (new Set(entries.map(([name]) => name.toLowerCase())).size < entries.length)
    refuse("names a field twice");
  for (const [name, weight] of entries)
    if (!(typeof weight === "number" && weight > 0 && weight <= MAX_FIELD_WEIGHT))
      refuse(
        `needs a weight above 0 and up to ${MAX_FIELD_WEIGHT} for ${JSON.stringify(name)}, not ${weight}`,
      );
  return Object.fromEntries(entries);
}

/**
 * Normalises a language tag such as "DE", "pt-BR" or "zh_TW" to its lower-case code, and checks that it is
 * supported.
 */
function languageCode(language: string): string {
  const code = String(language)
    .toLowerCase()
    .split(/[-_]/)[0]
    .replace(/^n[bn]$/, "no");
  return code === "auto" || code === "none"
    ? code
    : oneOf("language", code, ["auto", "none", ...knownLanguages()]);
}

/**
 * Returns the settings of an index that uses a borrowed model with `k` dimensions. Throws INVALID_OPTION if
 * any given setting other than `searchFields` differs from the model's.
 */
export function borrowedSettings(
  { settings: stored, analysis }: Pick<Space, "settings" | "analysis">,
  k: number,
  given: Partial<Settings>,
): Settings {
  // Merging fills in the defaults of any settings that a model in an earlier file format lacks.
  const settings = mergeSettings(stored, { searchFields: given.searchFields });
  const asked = mergeSettings(settings, given);
  const effective: Settings = { ...settings, language: analysis.language, dimensions: k };
  for (const name of Object.keys(asked) as (keyof Settings)[]) {
    if ([settings, effective].some((own) => JSON.stringify(own[name]) === JSON.stringify(asked[name])))
      continue;
    throw invalidOption(
      `${mention(name)} is settled by the borrowed model. Leave it out, or give it to ${mention("refit()")}, which fits a model to the index's own documents.`,
    );
  }
  return settings;
}

/**
 * Returns the settings for an index that stops using a borrowed model. `dimensions`, `minFrequency` and
 * `maxTerms` go back to their defaults, because they were chosen for the size of that model's corpus.
 */
export function settingsAfterBorrowing(settings: Settings): Settings {
  const { dimensions, minFrequency, maxTerms } = DEFAULT_SETTINGS;
  return { ...settings, dimensions, minFrequency, maxTerms };
}
