import { appendTo } from "../arrays.js";
import type { Analysis } from "./analyser.js";
import { fold, hasDistinctLetters, spelling } from "./folding.js";
import { FUNCTION_WORDS } from "./function-words.js";
import { naturalStopWords } from "./natural.js";
import { LANGUAGES_WITH_ENGLISH_WORDS, STEMMED_LANGUAGES } from "./stemmers.js";

/** The languages for which the `natural` package has its own stop list. */
export const NATURAL_LISTS: readonly string[] = "en es fa fr id it ja nl no pl pt ru sv uk zh".split(" ");
/**
 * The languages whose stop lists are added to that of the corpus's language, because Chinese, Japanese and
 * Thai text is split into words in any corpus.
 */
const UNSPACED_LANGUAGES = ["zh", "ja", "th"];
/**
 * The single letters that are real words, and so stay on each language's stop list. The `natural` package
 * lists every letter and digit as a stop word, which would make "vitamin C" and "vitamin D" the same.
 */
const ONE_LETTER_WORDS: Readonly<Record<string, string>> = {
  en: "ai", es: "aeouy", fr: "ay", it: "aeio", pt: "aeo", nl: "u", no: "ai", sv: "i", pl: "aiouwz",
}; // prettier-ignore

/**
 * Loads the stop lists of the stopwords-iso package, which cover the languages that `natural` has no list
 * for. `natural` takes its own German list from there.
 */
function isoStopLists(): Readonly<Record<string, string[]>> {
  const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  return require("stopwords-iso") as Record<string, string[]>;
}

let byWord: Map<string, string[]> | undefined;

/**
 * Maps each word in the stopwords-iso lists to the languages that list it. Those lists identify a language
 * well, but they also contain content words.
 */
export function languagesByStopWord(): ReadonlyMap<string, readonly string[]> {
  if (byWord) return byWord;
  byWord = new Map();
  for (const [language, words] of Object.entries(isoStopLists())) {
    for (const word of words) {
      if (word.length <= 1) continue;
      appendTo(byWord, word, language);
    }
  }
  return byWord;
}

/** The languages that `detectLanguage` can report but that have neither a stemmer nor a stop list. */
const ONLY_DETECTED = "am az be is ka kn lo ml or pa sq te".split(" ");

/** Returns the sorted codes of all languages that a user can specify or that can be detected. */
export function knownLanguages(): string[] {
  return [
    ...new Set([...STEMMED_LANGUAGES, ...NATURAL_LISTS, ...ONLY_DETECTED, ...Object.keys(isoStopLists())]),
  ].sort();
}

function formsToList(word: string, language: string): string[] {
  const spelt = spelling(word);
  return hasDistinctLetters(spelt, language) ? [spelt, fold(spelt)] : [fold(spelt)];
}

/**
 * Returns a language's built-in stop words, in lower case and without accents. A word with letters that the
 * language treats as distinct, such as German ü, is listed both with and without them.
 */
export function stopWordsOf(language: string): string[] {
  const own = NATURAL_LISTS.includes(language) ? naturalStopWords(language) : [];
  const shared = own.length === 0 || UNSPACED_LANGUAGES.includes(language) ? isoStopLists()[language] : [];
  return [...own, ...(shared ?? []), ...(FUNCTION_WORDS[language]?.trim().split(/\s+/) ?? [])]
    .flatMap((word) => formsToList(word, language))
    .filter(
      (word) => /\p{L}/u.test(word) && (!/^[a-z]$/.test(word) || ONE_LETTER_WORDS[language]?.includes(word)),
    );
}

interface StopListChanges {
  readonly stopWords: readonly string[];
  readonly keepWords?: readonly string[];
}

/**
 * Builds the `Analysis` for a language. Its stop list is the built-in one, plus the user's `stopWords`, minus
 * the user's `keepWords`.
 */
export function analysisFor(language: string, changes: StopListChanges): Analysis {
  const languages = language === "none" ? [] : [language, ...UNSPACED_LANGUAGES];
  if (LANGUAGES_WITH_ENGLISH_WORDS.includes(language)) languages.push("en");
  const listed = (words: readonly string[] = []): string[] =>
    words.flatMap((word) => formsToList(word, language));
  const stopWords = new Set([...languages.flatMap(stopWordsOf), ...listed(changes.stopWords)]);
  for (const word of listed(changes.keepWords)) stopWords.delete(word);
  return { language, stopWords: [...stopWords].sort(), revision: 1 };
}
