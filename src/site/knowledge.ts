// Reads an exported site's thesaurus, spelling list and synonyms. The site needs no pretrained word vectors,
// because the export has already used them to list each word's related words.
import type { IndexReader } from "../model/reader.js";
import type { Thesaurus, WordList } from "../thesaurus/thesaurus.js";
import { keysOf } from "../thesaurus/word-vectors.js";
import { type Base, FILES, type MeaningShard, shardOfWord } from "./format.js";
import { parseJson, parseText, type FetchCache } from "./fetch-cache.js";

export function siteKnowledge(
  cache: FetchCache,
  { meaningShards, wordShards, synonyms }: Base,
): Pick<IndexReader, "thesaurus" | "wordList" | "synonyms"> {
  const thesaurus: Thesaurus = {
    meaningOf(form, stem) {
      const [byForm, byStem] = keysOf(form, stem).map(
        (hash) => cache.peek(FILES.meanings(hash % meaningShards), parseJson<MeaningShard>)?.[hash],
      );
      const [rarity, ...related] = byForm ?? byStem ?? [];
      if (rarity === undefined) return undefined;
      return {
        rarity,
        relatedWords: () => related.map(([term, percent]) => ({ term, similarity: percent / 100 })),
      };
    },
  };
  const wordList: WordList = (form) =>
    cache.get(FILES.words(shardOfWord(form, wordShards)), parseText).includes(`\n${form}\n`);
  return {
    thesaurus: meaningShards > 0 ? thesaurus : undefined,
    wordList: wordShards > 0 ? wordList : undefined,
    synonyms,
  };
}
