import porter from "natural/lib/natural/stemmers/porter_stemmer.js";
import { Analyser, type Analysis, type Stemmer } from "./analyser.js";
import { fold } from "./folding.js";

type Step = (word: string) => string;

/** natural's root module loads databases and classifiers, so each stemmer comes from its own file. */
function load(file: string): { stem: Step } {
  const { createRequire } = process.getBuiltinModule("node:module");
  return createRequire(import.meta.url)(`natural/lib/natural/stemmers/${file}.js`) as { stem: Step };
}

/** The steps of Porter's algorithm, each with the endings that it can change. */
const PORTER_STEPS: readonly { readonly step: Step; readonly ending: RegExp }[] = [
  { step: porter.step1a, ending: /s$/ },
  { step: porter.step1b, ending: /(?:ed|ing)$/ },
  { step: porter.step1c, ending: /y$/ },
  {
    step: porter.step2,
    ending:
      /(?:tional|[ae]nci|izer|[ble]li|entli|ousli|ation|ator|alism|(?:ive|ful|ous)ness|(?:al|iv|bil)iti|logi)$/,
  },
  { step: porter.step3, ending: /(?:icate|ative|alize|iciti|ical|ful|ness)$/ },
  { step: porter.step4, ending: /(?:al|[ae]nce|er|ic|[ai]ble|[ae]nt|ous?|ism|ate|iti|i[vz]e|[st]ion)$/ },
  { step: porter.step5a, ending: /e$/ },
  { step: porter.step5b, ending: /ll$/ },
];
/** All of those endings end in one of these. */
const CHANGEABLE = /(?:[seyil]|ed|ing|[eo]r|ic|nt|ou|sm|on)$/;

/** natural's Porter stemmer, several times faster: a step runs only on a word that it could change. */
function english(word: string): string {
  if (word.length < 3 || !CHANGEABLE.test(word)) return word;
  for (const { step, ending } of PORTER_STEPS) if (ending.test(word)) word = step(word);
  return word;
}

/** Words are stemmed without their accents. These put back the ones by which a stemmer knows an ending. */
const ACCENTED_ENDINGS: Readonly<Record<string, readonly (readonly [RegExp, string])[]>> = {
  fr: [[/ee(s?)$/, "ée$1"], [/ite(s?)$/, "ité$1"], [/iere(s?)$/, "ière$1"], [/erent$/, "èrent"]],
  es: [[/cion$/, "ción"], [/ia([sn]?)$/, "ía$1"]],
  pt: [[/cao$/, "ção"], [/coes$/, "ções"], [/encia(s?)$/, "ência$1"], [/avel$/, "ável"], [/ivel$/, "ível"]],
}; // prettier-ignore

const FILES: Readonly<Record<string, string>> = {
  ...Object.fromEntries(
    "de es fa fr it nl no pt ru sv uk".split(" ").map((code) => [code, `porter_stemmer_${code}`]),
  ),
  id: "indonesian/stemmer_id",
  ja: "stemmer_ja",
};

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

export const STEMMED_LANGUAGES: readonly string[] = ["en", ...Object.keys(FILES)];

function native(language: string): Step {
  if (!Object.hasOwn(FILES, language)) return (word) => word;
  const stemmer = load(FILES[language]);
  const endings = ACCENTED_ENDINGS[language] ?? [];
  // The Dutch stemmer keeps a flag from one word to the next, so each word gets a copy to keep it on.
  return (word) =>
    (Object.create(stemmer) as typeof stemmer).stem(
      endings.reduce((accented, ending) => accented.replace(...ending), word),
    );
}

/** A language that natural has no stemmer for keeps its words whole. */
export function stemmerFor(language: string): Stemmer {
  if (language === "en") return english;
  const own = native(language);
  // Swedish stems end in å, ä and ö, which would be taken for the ending -a.
  if (language === "sv") return (_, spelt) => fold(own(spelt));
  if (!BORROWERS.includes(language)) return own;
  return (word) => (/^[a-z]/.test(word) ? english(word) : own(word));
}

/** An English word without its -s, -ed or -ing: "universities" is then "university", and not yet "universe". */
function uninflected(word: string): string {
  return porter.step1c(porter.step1b(porter.step1a(word))).replace(/e$/, "");
}

export function analyserFor(analysis: Analysis): Analyser {
  return new Analyser(
    analysis,
    stemmerFor(analysis.language),
    analysis.language === "en" ? uninflected : undefined,
  );
}
