// Reads and stores an index's word vectors and synonyms. They play no part in the SVD, so changing them needs
// no refit.
import { invalidInput, invalidOption, limitExceeded } from "../errors.js";
import { mention } from "../mentions.js";
import type { Knowledge } from "../model/state.js";
import { stringList } from "../options.js";
import type { Blocks } from "../store/blocks.js";
import { parseSynonyms, type SynonymRule } from "../thesaurus/synonyms.js";

/** Options that give an index word vectors and synonyms, with which a search also matches related words. */
export interface KnowledgeOptions {
  /**
   * The path of a text file of word vectors in word2vec, GloVe or fastText format, which is copied into the
   * index. "english" selects the package's own vectors, which are the default for an English corpus, and
   * "none" turns word vectors off. If omitted, the index keeps its current vectors.
   */
  readonly wordVectors?: string;
  /**
   * The path of a synonym list in Solr's format, or an array of its lines, with at most 50,000 rules. The
   * list replaces the index's earlier synonyms, and "none" removes them.
   */
  readonly synonyms?: string | readonly string[];
}

/** The word vectors and synonyms that a write is to store. An omitted field leaves the stored value unchanged. */
export interface NewKnowledge {
  readonly wordVectors?: Uint8Array | "english" | "none";
  readonly synonyms?: readonly SynonymRule[];
}

/** The maximum number of synonym rules. There is a limit because every search scans the whole list. */
const MAX_RULES = 50_000;

export async function readKnowledge({ wordVectors, synonyms }: KnowledgeOptions): Promise<NewKnowledge> {
  if (wordVectors !== undefined && (typeof wordVectors !== "string" || wordVectors === ""))
    throw invalidOption(`${mention("wordVectors")} must be the path of a file, "english" or "none".`);
  return {
    synonyms: synonyms === undefined ? undefined : await readSynonyms(synonyms),
    wordVectors:
      wordVectors === undefined || wordVectors === "english" || wordVectors === "none"
        ? wordVectors
        : await (await import("../sources/word-vectors.js")).readWordVectors(wordVectors),
  };
}

async function readSynonyms(given: string | readonly string[]): Promise<SynonymRule[]> {
  const { readText } = await import("../sources/decode.js");
  let rules: SynonymRule[];
  if (typeof given !== "string") rules = parseSynonyms(stringList("synonyms", given), mention("synonyms"));
  else if (given === "none") rules = [];
  else rules = parseSynonyms((await readText(given)).split("\n"), given);
  if (rules.length === 0 && typeof given === "string" && given !== "none")
    throw invalidInput(
      `${given} holds no synonyms. To remove those of the index, give "none" for ${mention("synonyms")}.`,
    );
  if (rules.length <= MAX_RULES) return rules;
  throw limitExceeded(
    `An index may have ${MAX_RULES} rules for synonyms, and the list has ${rules.length}. Shorten it.`,
  );
}

/** Stores any new word vectors and synonyms, and returns the summary of them that goes in the index's state. */
export function saveKnowledge(
  blocks: Blocks,
  before: Knowledge | undefined,
  { wordVectors, synonyms }: NewKnowledge,
): Knowledge {
  const known = { wordVectors: "english" as const, synonyms: 0, ...before };
  if (synonyms) blocks.putJson("synonyms", 0, synonyms);
  if (wordVectors)
    blocks.put("word-vectors", 0, typeof wordVectors === "string" ? new Uint8Array() : wordVectors);
  return {
    wordVectors: typeof wordVectors === "object" ? "own" : (wordVectors ?? known.wordVectors),
    synonyms: synonyms?.length ?? known.synonyms,
    revision: (before?.revision ?? 0) + Number(wordVectors !== undefined || synonyms !== undefined),
  };
}
