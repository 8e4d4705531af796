// The word vectors and the synonyms of an index. Only searches use them, so changing them needs no fit.
import { invalidInput, invalidOption, pastLimit } from "../errors.js";
import { mention } from "../mentions.js";
import type { Knowledge } from "../model/state.js";
import { stringList } from "../options.js";
import type { Blocks } from "../store/blocks.js";
import { parseSynonyms, type SynonymRule } from "../thesaurus/synonyms.js";

export interface KnowledgeOptions {
  /**
   * The path of word vectors as text, in the format of word2vec, GloVe or fastText, which are copied into the index. "none"
   * uses no vectors, and "english" those of the package, which is the default for a corpus in English.
   */
  readonly wordVectors?: string;
  /** The path of a list of synonyms in Solr's format, or its lines. They replace the index's earlier synonyms. */
  readonly synonyms?: string | readonly string[];
}

/** What a write is to store. Whatever is left out stays as it is. */
export interface NewKnowledge {
  readonly wordVectors?: Uint8Array | "english" | "none";
  readonly synonyms?: readonly SynonymRule[];
}

/** Every search reads the whole list. */
const MOST_RULES = 50_000;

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
  const rules =
    typeof given !== "string"
      ? parseSynonyms(stringList("synonyms", given), mention("synonyms"))
      : given === "none"
        ? []
        : parseSynonyms((await readText(given)).split("\n"), given);
  if (rules.length === 0 && typeof given === "string" && given !== "none")
    throw invalidInput(
      `${given} holds no synonyms. To remove those of the index, give "none" for ${mention("synonyms")}.`,
    );
  if (rules.length <= MOST_RULES) return rules;
  throw pastLimit(
    `An index may have ${MOST_RULES} rules for synonyms, and the list has ${rules.length}. Shorten it.`,
  );
}

/** Stores what is new, and returns what the index then knows. */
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
