import { createRequire } from "node:module";

export type Stemmer = (word: string) => string;

type PorterStep = `step${"1a" | "1b" | "1c" | 2 | 3 | 4 | "5a" | "5b"}`;

/** natural's root module loads databases and classifiers, so each stemmer comes from its own file. */
function load<Module = { stem: Stemmer }>(file: string): Module {
  return createRequire(import.meta.url)(`natural/lib/natural/stemmers/${file}.js`) as Module;
}

/** The endings that each step of Porter's algorithm can change. */
const PORTER_ENDINGS: readonly (readonly [PorterStep, RegExp])[] = [
  ["step1a", /s$/],
  ["step1b", /(?:ed|ing)$/],
  ["step1c", /y$/],
  [
    "step2",
    /(?:tional|[ae]nci|izer|[ble]li|entli|ousli|ation|ator|alism|(?:ive|ful|ous)ness|(?:al|iv|bil)iti|logi)$/,
  ],
  ["step3", /(?:icate|ative|alize|iciti|ical|ful|ness)$/],
  ["step4", /(?:al|[ae]nce|er|ic|[ai]ble|[ae]nt|ous?|ism|ate|iti|i[vz]e|[st]ion)$/],
  ["step5a", /e$/],
  ["step5b", /ll$/],
];

/** natural's Porter stemmer, several times faster: a step runs only on a word that it could change. */
function english(): Stemmer {
  const steps = load<Record<PorterStep, Stemmer>>("porter_stemmer");
  return (word) => {
    if (word.length < 3) return word;
    for (const [step, ending] of PORTER_ENDINGS) if (ending.test(word)) word = steps[step](word);
    return word;
  };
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

function native(language: string): Stemmer {
  if (!Object.hasOwn(FILES, language)) return (word) => word;
  const stemmer = load(FILES[language]);
  const endings = ACCENTED_ENDINGS[language] ?? [];
  return (word) => stemmer.stem(endings.reduce((accented, ending) => accented.replace(...ending), word));
}

/** The stemmer for folded words of a language. One that natural has no stemmer for keeps its words whole. */
export function stemmerFor(language: string): Stemmer {
  if (language === "en") return english();
  const own = native(language);
  if (!BORROWERS.includes(language)) return own;
  const borrowed = english();
  return (word) => (/^[a-z]/.test(word) ? borrowed(word) : own(word));
}
