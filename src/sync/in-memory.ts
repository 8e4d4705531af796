import type { IndexReader } from "../model/reader.js";
import type { Settings } from "../model/settings.js";
import { type Space, spaceOf } from "../model/space.js";
import type { JobOptions } from "../progress.js";
import { Connection, IN_MEMORY } from "../store/connection.js";
import type { DocumentContent } from "../store/document-store.js";
import { StoredIndex } from "../store/stored-index.js";
import type { NewKnowledge } from "./knowledge.js";
import { writeIndex } from "./write.js";

/**
 * The inputs needed to build another index in the same way: settings, any borrowed model, word vectors and
 * synonyms. It includes nothing that was fitted to the index's own documents.
 */
export interface Recipe {
  readonly settings: Settings;
  readonly space: Space | undefined;
  readonly knowledge: NewKnowledge;
}

export function recipeOf(reader: IndexReader): Recipe {
  const { settings, analysis, model } = reader.state;
  const { wordVectors } = reader.state.knowledge;
  const knowledge = {
    synonyms: reader.synonyms,
    wordVectors: wordVectors === "own" ? reader.corpusWords?.vectors.bytes : wordVectors,
  };
  if (model.isBorrowed) return { settings, knowledge, space: spaceOf(reader) };
  return { settings: { ...settings, language: analysis.language }, knowledge, space: undefined };
}

/** Builds a temporary in-memory index of `documents`, runs `job` on it, and then discards the index. */
export async function withIndexInMemory<Result>(
  documents: Iterable<Omit<DocumentContent, "file">>,
  { settings, space, knowledge }: Recipe,
  options: JobOptions,
  job: (reader: IndexReader) => Promise<Result>,
): Promise<Result> {
  const memory = new Connection(IN_MEMORY);
  const origin = { name: "the documents to export" };
  try {
    await writeIndex(
      { path: IN_MEMORY, memory, forceRefit: false, space, knowledge },
      { ...settings, ...options },
      ({ changes }) => {
        for (const document of documents) changes.put({ ...document, file: null }, origin, 0);
      },
    );
    return await job(new StoredIndex(memory));
  } finally {
    memory.close();
  }
}
