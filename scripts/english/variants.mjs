// Finds the British and American spellings of one word: two lemmas of one synset that differ only as those spellings do.
import { spellingSkeleton } from "../../dist/text/english.js";
import { isOneWord } from "./wordnet.mjs";

/** Shorter stems are too often those of other words too. */
const LEAST_LETTERS = 4;
/** The senses that two spellings share must make up this much of each one's use. Timber is seldom timbre. */
const LEAST_SHARE = 0.4;
/** WordNet lacks the sense in which this word is mostly written. */
const NO_VARIANTS = ["daemon"];
/** WordNet's counts are mostly of other senses of these words: to tire, and the city of Tyre. */
const SURE_VARIANTS = ["tire", "tyre"];

const withoutEnding = (word) => word.replace(/e$/, "").replace(/y$/, "i");

/** Pairs of a stem and the stem that it shares with its other spellings. `analyser` must know of no variants yet. */
export function spellingVariants(synsets, analyser) {
  const totals = new Map();
  const pairs = new Map();
  for (const synset of synsets) {
    const lemmas = synset.lemmas.filter((lemma) => isOneWord(lemma) && !NO_VARIANTS.includes(lemma.word));
    for (const { word, frequency } of lemmas) {
      totals.set(word, (totals.get(word) ?? 0) + frequency);
      for (const other of lemmas) {
        const [own, its] = [word, other.word].map(withoutEnding);
        if (own === its || spellingSkeleton(own) !== spellingSkeleton(its)) continue;
        const key = `${word} ${other.word}`;
        pairs.set(key, (pairs.get(key) ?? 0) + frequency);
      }
    }
  }
  const shared = new Map();
  const rootOf = (stem) => (shared.has(stem) ? rootOf(shared.get(stem)) : stem);
  const isMostlyShared = (word, other) =>
    SURE_VARIANTS.includes(word) || pairs.get(`${word} ${other}`) >= LEAST_SHARE * totals.get(word);
  for (const [word, other] of Array.from(pairs.keys(), (key) => key.split(" "))) {
    if (!isMostlyShared(word, other) || !isMostlyShared(other, word)) continue;
    const [short, long] = [word, other]
      .map((one) => rootOf(analyser.term(one)))
      .sort((a, b) => a.length - b.length || (a < b ? 1 : -1));
    if (short !== long && short.length >= LEAST_LETTERS) shared.set(long, short);
  }
  return [...shared.keys()].sort().map((stem) => [stem, rootOf(stem)]);
}

/** A script that gives a stemmer its variants. A site's visitor downloads it, so the many stems that merely lose "is" are listed once. */
export function variantsScript(variants) {
  const losesIs = ([stem, shared]) => stem === `${shared}is`;
  const roots = variants.filter(losesIs).map(([, shared]) => shared);
  const others = variants.filter((pair) => !losesIs(pair)).map((pair) => pair.join(":"));
  return `module.exports.variants="${[...roots, ...others].join(" ")}".split(" ").map(v=>v.includes(":")?v.split(":"):[v+"is",v]);\n`;
}
