import type { Analysis } from "./analyser.js";
import { fold, hasOwnLetters, spelling } from "./folding.js";
import { FUNCTION_WORDS } from "./function-words.js";
import { naturalStopWords } from "./natural.js";
import { BORROWERS, STEMMED_LANGUAGES } from "./stemmers.js";

/** The languages for which natural has a list of its own. */
export const NATURAL_LISTS: readonly string[] = "en es fa fr id it ja nl no pl pt ru sv uk zh".split(" ");
/** These are split into words in every corpus, so their particles are stop words in every corpus. */
const UNSPACED_LANGUAGES = ["zh", "ja", "th"];
/** One-letter words. natural lists every letter and digit, which would make vitamin C and vitamin D the same. */
const ONE_LETTER_WORDS: Readonly<Record<string, string>> = {
  en: "ai", es: "aeouy", fr: "ay", it: "aeio", pt: "aeo", nl: "u", no: "ai", sv: "i", pl: "aiouwz",
}; // prettier-ignore

/** The collection that natural takes its German list from. It serves every language that natural lacks. */
function sharedLists(): Readonly<Record<string, string[]>> {
  const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);
  return require("stopwords-iso") as Record<string, string[]>;
}

let byWord: Map<string, string[]> | undefined;

/** The languages in whose shared list a word stands. Those lists tell a language well, but hold words of substance too. */
export function languagesByStopWord(): ReadonlyMap<string, readonly string[]> {
  if (byWord) return byWord;
  byWord = new Map();
  for (const [language, words] of Object.entries(sharedLists())) {
    for (const word of words)
      if (word.length > 1 && !byWord.get(word)?.push(language)) byWord.set(word, [language]);
  }
  return byWord;
}

/** The detector knows these too, which have neither a stemmer nor a stop list. */
const ONLY_DETECTED = "am az be is ka kn lo ml or pa sq te".split(" ");

/** The codes of all languages that can be named or detected. */
export function knownLanguages(): string[] {
  return [
    ...new Set([...STEMMED_LANGUAGES, ...NATURAL_LISTS, ...ONLY_DETECTED, ...Object.keys(sharedLists())]),
  ].sort();
}

function formsToList(word: string, language: string): string[] {
  const spelt = spelling(word);
  return hasOwnLetters(spelt, language) ? [spelt, fold(spelt)] : [fold(spelt)];
}

/** A language's stop words, folded. */
export function listOf(language: string): string[] {
  const own = NATURAL_LISTS.includes(language) ? naturalStopWords(language) : [];
  const shared = own.length === 0 || UNSPACED_LANGUAGES.includes(language) ? sharedLists()[language] : [];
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

/** The analysis of a corpus in this language, with the user's own stop words added, and the words to keep taken off. */
export function analysisFor(language: string, changes: StopListChanges): Analysis {
  const languages = language === "none" ? [] : [language, ...UNSPACED_LANGUAGES];
  if (BORROWERS.includes(language)) languages.push("en");
  const listed = (words: readonly string[] = []): string[] =>
    words.flatMap((word) => formsToList(word, language));
  const stopWords = new Set([...languages.flatMap(listOf), ...listed(changes.stopWords)]);
  for (const word of listed(changes.keepWords)) stopWords.delete(word);
  return { language, stopWords: [...stopWords].sort(), revision: 1 };
}
