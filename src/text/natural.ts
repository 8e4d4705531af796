// Loads the stemmers and stop lists of the `natural` package. The whole package brings in databases and a
// dictionary, so the build copies only these parts to dist/stemmers/, one file each.
import { builtFile } from "../built-file.js";
import type { Analyser, Analysis } from "./analyser.js";
import { analyserWith, type LanguageStemmer } from "./stemmers.js";

function load(name: string): unknown {
  const { createRequire } = process.getBuiltinModule("node:module");
  return createRequire(builtFile("stemmers/"))(`./${name}.cjs`);
}

export function naturalStemmer(language: string): LanguageStemmer {
  return load(`stemmer-${language}`) as LanguageStemmer;
}

export function naturalStopWords(language: string): string[] {
  return (load(`stop-words-${language}`) as { words: string[] }).words;
}

/** Creates an analyser that loads its stemmers from the package's files. This works only in Node. */
export function analyserFor(analysis: Analysis): Analyser {
  return analyserWith(analysis, naturalStemmer);
}
