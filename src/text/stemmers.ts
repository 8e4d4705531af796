import { Analyser, type Analysis, type Stemmer } from "./analyser.js";
import { fold } from "./folding.js";

type Step = (word: string) => string;

/** One of natural's stemmers. The English one also has the steps of Porter's algorithm. */
export type NaturalStemmer = Readonly<
  Record<"stem" | `step${"1a" | "1b" | "1c" | 2 | 3 | 4 | "5a" | "5b"}`, Step>
>;
/** Gives a language's stemmer: from a file in Node, and from the page's own script in a browser. */
export type StemmerSource = (language: string) => NaturalStemmer;

/** The steps of Porter's algorithm, each with the endings that it can change. */
const PORTER_STEPS: readonly { readonly step: keyof NaturalStemmer; readonly ending: RegExp }[] = [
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
function englishStemmer(porter: NaturalStemmer): Step {
  const steps = PORTER_STEPS.map(({ step, ending }) => ({ step: porter[step], ending }));
  return (word) => {
    if (word.length < 3 || !CHANGEABLE.test(word)) return word;
    for (const { step, ending } of steps) if (ending.test(word)) word = step(word);
    return word;
  };
}

/** Words are stemmed without their accents. These put back the ones by which a stemmer knows an ending. */
const ACCENTED_ENDINGS: Readonly<Record<string, readonly (readonly [RegExp, string])[]>> = {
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

export const STEMMED_LANGUAGES: readonly string[] = "en de es fa fr id it ja nl no pt ru sv uk".split(" ");

function native(language: string, source: StemmerSource): Step {
  if (!STEMMED_LANGUAGES.includes(language)) return (word) => word;
  const stemmer = source(language);
  const endings = ACCENTED_ENDINGS[language] ?? [];
  // The Dutch stemmer keeps a flag from one word to the next, so each word gets a copy to keep it on.
  return (word) =>
    (Object.create(stemmer) as typeof stemmer).stem(
      endings.reduce((accented, ending) => accented.replace(...ending), word),
    );
}

/** A language that natural has no stemmer for keeps its words whole. */
export function stemmerFor(language: string, source: StemmerSource): Stemmer {
  if (language === "en") return englishStemmer(source("en"));
  const own = native(language, source);
  // Swedish stems end in å, ä and ö, which would be taken for the ending -a.
  if (language === "sv") return (_, spelt) => fold(own(spelt));
  if (!BORROWERS.includes(language)) return own;
  const english = englishStemmer(source("en"));
  return (word) => (/^[a-z]/.test(word) ? english(word) : own(word));
}

export function analyserWith(analysis: Analysis, source: StemmerSource): Analyser {
  const porter = analysis.language === "en" ? source("en") : undefined;
  // An English word without its -s, -ed or -ing: "universities" is then "university", and not yet "universe".
  const uninflected: Step | undefined =
    porter && ((word) => porter.step1c(porter.step1b(porter.step1a(word))).replace(/e$/, ""));
  return new Analyser(analysis, stemmerFor(analysis.language, source), uninflected);
}
