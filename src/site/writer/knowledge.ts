// Writes the related words, the spelling list and the synonyms that a site's search needs. site/knowledge.ts
// reads them.
import type { IndexReader } from "../../model/reader.js";
import type { CorpusWords } from "../../thesaurus/corpus-words.js";
import { englishWords, INITIALS } from "../../thesaurus/english.js";
import { type Base, FILES, type MeaningShard, shardOfWord } from "../format.js";
import type { Put } from "./terms.js";

const KEYS_PER_SHARD = 100;
const WORD_SHARDS = 256;

export function putKnowledge(
  reader: IndexReader,
  put: Put,
): Pick<Base, "meaningShards" | "wordShards" | "synonyms"> {
  const isOnSite = (entry: string): boolean =>
    reader.analyser.tokens(entry).every(({ term }) => reader.findTerm(term) !== undefined);
  return {
    meaningShards: reader.corpusWords ? putMeanings(reader.corpusWords, put) : 0,
    wordShards: reader.wordList ? putWords(put) : 0,
    // Drop synonyms that occur on no page. They are useless, and could reveal names that the site does not
    // publish.
    synonyms: reader.synonyms
      .map(([from, to]) => [from, to.filter(isOnSite)] as const)
      .filter(([, to]) => to.length > 0),
  };
}

/** Writes the `MeaningShard` files, and returns their number. */
function putMeanings(words: CorpusWords, put: Put): number {
  const { hashes } = words.vectors;
  const shards = Array.from(
    { length: Math.ceil(hashes.length / KEYS_PER_SHARD) },
    (): Record<number, MeaningShard[number]> => ({}),
  );
  for (const hash of hashes) {
    const { rarity, relatedWords } = words.meaningAt(words.vectors.rowOfKey(hash) as number);
    shards[hash % shards.length][hash] = [
      Number(rarity.toFixed(1)),
      ...relatedWords().map(({ term, similarity }) => [term, Math.round(100 * similarity)] as const),
    ];
  }
  shards.forEach((shard, number) => put(FILES.meanings(number), JSON.stringify(shard)));
  return shards.length;
}

function putWords(put: Put): number {
  const shards = Array.from({ length: WORD_SHARDS }, (): string[] => []);
  for (const word of INITIALS.flatMap((initial) => englishWords(initial).trim().split("\n")))
    shards[shardOfWord(word, WORD_SHARDS)].push(word);
  shards.forEach((words, number) => put(FILES.words(number), `\n${words.join("\n")}\n`));
  return WORD_SHARDS;
}
