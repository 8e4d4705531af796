import { Analyser, type Analysis, type Stemmer } from "./analyser.js";
import { regularForm, spellingSkeleton } from "./english.js";
import { fold, TERMS_DEPEND_ON_ACCENTS } from "./folding.js";

type Step = (word: string) => string;

/** A language's stemmer. The English one also has the steps of Porter's algorithm. */
export type LanguageStemmer = Readonly<Record<"stem" | PorterStep, Step>> & {
  /** The stem that an English stem shares with its other spelling, such as "tumor" for "tumour". The build adds these. */
  readonly variants?: readonly (readonly [stem: string, shared: string])[];
};
type PorterStep = `step${"1a" | "1b" | "1c" | 2 | 3 | 4 | "5a" | "5b"}`;
/** Gives a language's stemmer: from a file in Node, and from the page's own script in a browser. */
export type StemmerSource = (language: string) => LanguageStemmer;

/** The steps of Porter's algorithm, each with the endings that it can change. */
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
/** All of those endings end in one of these. */
const CHANGEABLE = /(?:[seyil]|ed|ing|[eo]r|ic|nt|ou|sm|on)$/;

/** natural's Porter stemmer, several times faster: a step runs only on a word that it could change. */
function porterStemmer(porter: LanguageStemmer): Step {
  const steps = PORTER_STEPS.map(({ step, ending }) => ({ step: porter[step], ending }));
  return (word) => {
    if (word.length < 3 || !CHANGEABLE.test(word)) return word;
    for (const { step, ending } of steps) if (ending.test(word)) word = step(word);
    return word;
  };
}

/** Porter's stemmer, which also joins irregular forms, and British with American spellings. */
function englishStemmer(porter: LanguageStemmer): Step {
  const stem = porterStemmer(porter);
  const variants = new Map(porter.variants);
  return (word) => {
    const own = stem(regularForm(word));
    return variants.get(own) ?? own;
  };
}

/** Words are stemmed without their accents. These put back the accents and letters by which a stemmer knows an ending. */
const ACCENTED_ENDINGS: Readonly<Record<string, readonly (readonly [RegExp, string])[]>> = {
  ar: [[/ی/g, "ي"], [/ک/g, "ك"]],
  fr: [[/ee(s?)$/, "ée$1"], [/ite(s?)$/, "ité$1"], [/iere(s?)$/, "ière$1"], [/erent$/, "èrent"]],
  es: [[/cion$/, "ción"], [/ia([sn]?)$/, "ía$1"]],
  pt: [[/cao$/, "ção"], [/coes$/, "ções"], [/encia(s?)$/, "ência$1"], [/avel$/, "ável"], [/ivel$/, "ível"]],
}; // prettier-ignore

/** Languages whose texts borrow English words as they are. */
export const BORROWERS: readonly string[] = [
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

export const NATURAL_STEMMERS: readonly string[] = "en de es fa fr id it ja nl no pt ru sv uk".split(" ");
/** The others come from Orama's collection, under these names. */
export const ORAMA_STEMMERS: Readonly<Record<string, string>> = {
  ar: "arabic", bg: "bulgarian", da: "danish", el: "greek", fi: "finnish", ga: "irish", hi: "indian", hu: "hungarian",
  hy: "armenian", lt: "lithuanian", ne: "nepali", ro: "romanian", sr: "serbian", ta: "tamil", tr: "turkish",
}; // prettier-ignore
export const STEMMED_LANGUAGES: readonly string[] = [...NATURAL_STEMMERS, ...Object.keys(ORAMA_STEMMERS)];

function native(language: string, source: StemmerSource): Step {
  const stemmer = source(language);
  const endings = ACCENTED_ENDINGS[language] ?? [];
  // The Dutch stemmer keeps a flag from one word to the next, so each word gets a copy to keep it on.
  return (word) =>
    (Object.create(stemmer) as typeof stemmer).stem(
      endings.reduce((accented, ending) => accented.replace(...ending), word),
    );
}

/** A language that has no stemmer keeps its words whole. */
export function stemmerFor({ language, revision }: Analysis, source: StemmerSource): Stemmer {
  // The terms of a model of format 2 are those of natural's stemmers alone.
  const isOfFormat2 = revision === undefined;
  const english = (): Step => (isOfFormat2 ? porterStemmer : englishStemmer)(source("en"));
  if (language === "en") return english();
  const isStemmed = (isOfFormat2 ? NATURAL_STEMMERS : STEMMED_LANGUAGES).includes(language);
  const own: Step = isStemmed ? native(language, source) : (word) => word;
  if (language === "vi" && !isOfFormat2) return (_, spelt) => withToneInPlace(spelt);
  if (isStemmed && TERMS_DEPEND_ON_ACCENTS.includes(language)) return (_, spelt) => fold(own(spelt));
  if (!BORROWERS.includes(language)) return own;
  const borrowed = english();
  return (word) => (/^[a-z]/.test(word) ? borrowed(word) : own(word));
}

/** A Vietnamese syllable's tone tells it from others. Writers put the mark on either of two last vowels: hoà is hòa. */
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
  // An English word without its -s, -ed or -ing: "universities" is then "university", and not yet "universe".
  const uninflected: Step | undefined =
    porter &&
    ((word) =>
      spellingSkeleton(porter.step1c(porter.step1b(porter.step1a(regularForm(word)))).replace(/e$/, "")));
  return new Analyser(analysis, stemmerFor(analysis, source), uninflected);
}
