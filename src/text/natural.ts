// The parts of natural that are used. The package itself brings databases and a dictionary, so the build copies just
// these to dist/stemmers/, a file each.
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

export function analyserFor(analysis: Analysis): Analyser {
  return analyserWith(analysis, naturalStemmer);
}
