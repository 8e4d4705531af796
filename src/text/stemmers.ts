import { Analyser, type Analysis, type Stemmer } from "./analyser.js";
import { regularForm, spellingSkeleton } from "./english.js";
import { fold, TERMS_DEPEND_ON_ACCENTS } from "./folding.js";

type Step = (word: string) => string;

/** A language's stemmer. Only the English stemmer also has the individual steps of Porter's algorithm. */
export type LanguageStemmer = Readonly<Record<"stem" | PorterStep, Step>> & {
  /**
   * Pairs of an English stem and the stem that replaces it, so that British and American spellings share a
   * term: for example ["tumour", "tumor"]. The package's build script generates them.
   */
  readonly variants?: readonly (readonly [stem: string, shared: string])[];
};
type PorterStep = `step${"1a" | "1b" | "1c" | 2 | 3 | 4 | "5a" | "5b"}`;
/** Loads a language's stemmer: from a file in Node, or from the page's own script in a browser. */
export type StemmerSource = (language: string) => LanguageStemmer;

/** The steps of Porter's algorithm, each with a pattern for the word endings that it can change. */
const PORTER_STEPS: readonly { readonly step: PorterStep; readonly ending: RegExp }[] = [
  { step: "step1a", ending: /s$/ },
  { step: "step1b", ending: /(?:ed|ing)$/ },
  { step: "step1c", ending: /y$/ },
  {
    step: "step2",
    ending:
      /(?:tional|[ae]nci|izer|[ble]li|entli|ousli|ation|ator|alism|(?:ive|ful|ous)ness|(?:al|iv|bil)iti|logi)$/,
  },
  { step: "step3", ending: /(?:icate|ative|alize|iciti|ical|ful|ness)$/ },
  { step: "step4", ending: /(?:al|[ae]nce|er|ic|[ai]ble|[ae]nt|ous?|ism|ate|iti|i[vz]e|[st]ion)$/ },
  { step: "step5a", ending: /e$/ },
  { step: "step5b", ending: /ll$/ },
];
/** Matches every word that some step of `PORTER_STEPS` could change, so that other words can skip all steps. */
const CHANGEABLE = /(?:[seyil]|ed|ing|[eo]r|ic|nt|ou|sm|on)$/;

/**
 * Wraps the Porter stemmer of the `natural` package to make it several times faster, by running each step
 * only on words whose ending it could change.
 */
function porterStemmer(porter: LanguageStemmer): Step {
  const steps = PORTER_STEPS.map(({ step, ending }) => ({ step: porter[step], ending }));
  return (word) => {
    if (word.length < 3 || !CHANGEABLE.test(word)) return word;
    for (const { step, ending } of steps) if (ending.test(word)) word = step(word);
    return word;
  };
}

/** Returns a Porter stemmer that also conflates irregular forms, and British with American spellings. */
function englishStemmer(porter: LanguageStemmer): Step {
  const stem = porterStemmer(porter);
  const variants = new Map(porter.variants);
  return (word) => {
    const own = stem(regularForm(word));
    return variants.get(own) ?? own;
  };
}

/**
 * Rules that restore the accents and letters that a language's stemmer needs to recognise an ending. They are
 * needed because accents are removed before stemming.
 */
const ACCENTED_ENDINGS: Readonly<Record<string, readonly (readonly [RegExp, string])[]>> = {
  ar: [[/ی/g, "ي"], [/ک/g, "ك"]],
  fr: [[/ee(s?)$/, "ée$1"], [/ite(s?)$/, "ité$1"], [/iere(s?)$/, "ière$1"], [/erent$/, "èrent"]],
  es: [[/cion$/, "ción"], [/ia([sn]?)$/, "ía$1"]],
  pt: [[/cao$/, "ção"], [/coes$/, "ções"], [/encia(s?)$/, "ência$1"], [/avel$/, "ável"], [/ivel$/, "ível"]],
}; // prettier-ignore

/**
 * Languages in non-Latin scripts whose texts often contain English words. Those words get the English stemmer
 * and stop list.
 */
export const LANGUAGES_WITH_ENGLISH_WORDS: readonly string[] = [
  "zh",
  "ja",
  "th",
  "ko",
  "ru",
  "uk",
  "fa",
  "ar",
  "he",
  "hi",
  "el",
];

/** The languages whose stemmers come from the `natural` package. */
export const NATURAL_STEMMERS: readonly string[] = "en de es fa fr id it ja nl no pt ru sv uk".split(" ");
/** The languages whose stemmers come from Orama's collection, each with Orama's name for it. */
export const ORAMA_STEMMERS: Readonly<Record<string, string>> = {
  ar: "arabic", bg: "bulgarian", da: "danish", el: "greek", fi: "finnish", ga: "irish", hi: "indian", hu: "hungarian",
  hy: "armenian", lt: "lithuanian", ne: "nepali", ro: "romanian", sr: "serbian", ta: "tamil", tr: "turkish",
}; // prettier-ignore
export const STEMMED_LANGUAGES: readonly string[] = [...NATURAL_STEMMERS, ...Object.keys(ORAMA_STEMMERS)];

function nativeStemmer(language: string, source: StemmerSource): Step {
  const stemmer = source(language);
  const endings = ACCENTED_ENDINGS[language] ?? [];
  // The Dutch stemmer keeps a flag on itself between words, so each word is stemmed by a fresh derived
  // object.
  return (word) =>
    (Object.create(stemmer) as typeof stemmer).stem(
      endings.reduce((accented, ending) => accented.replace(...ending), word),
    );
}

/** Returns the stemmer for an index's language. If the language has no stemmer, words are left unchanged. */
export function stemmerFor({ language, revision }: Analysis, source: StemmerSource): Stemmer {
  // An index in file format 2 was built with only the stemmers of the `natural` package, and must keep them.
  const isOfFormat2 = revision === undefined;
  const english = (): Step => (isOfFormat2 ? porterStemmer : englishStemmer)(source("en"));
  if (language === "en") return english();
  const isStemmed = (isOfFormat2 ? NATURAL_STEMMERS : STEMMED_LANGUAGES).includes(language);
  const own: Step = isStemmed ? nativeStemmer(language, source) : (word) => word;
  if (language === "vi" && !isOfFormat2) return (_, spelt) => withToneInPlace(spelt);
  if (isStemmed && TERMS_DEPEND_ON_ACCENTS.includes(language)) return (_, spelt) => fold(own(spelt));
  if (!LANGUAGES_WITH_ENGLISH_WORDS.includes(language)) return own;
  const borrowed = english();
  return (word) => (/^[a-z]/.test(word) ? borrowed(word) : own(word));
}

/**
 * Normalises the position of a Vietnamese tone mark, which writers put on either of two final vowels: "hoà"
 * becomes "hòa". The mark is kept, because tone distinguishes words.
 */
function withToneInPlace(syllable: string): string {
  return syllable
    .normalize("NFD")
    .replace(
      /(?<!q)(o[ae]|uy)([\u0300\u0301\u0303\u0309\u0323])$/,
      (_, [first, last]: string, tone: string) => first + tone + last,
    )
    .normalize();
}

export function analyserWith(analysis: Analysis, source: StemmerSource): Analyser {
  const porter = analysis.language === "en" ? source("en") : undefined;
  // Remove only the inflectional endings -s, -ed and -ing (Porter's step 1), so that "universities" gets the
  // same key as "university" but not as "universe".
  const uninflected: Step | undefined =
    porter &&
    ((word) =>
      spellingSkeleton(porter.step1c(porter.step1b(porter.step1a(regularForm(word)))).replace(/e$/, "")));
  return new Analyser(analysis, stemmerFor(analysis, source), uninflected);
}
