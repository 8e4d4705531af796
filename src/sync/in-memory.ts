import type { IndexReader } from "../model/reader.js";
import type { Settings } from "../model/settings.js";
import { type Space, spaceOf } from "../model/space.js";
import type { JobOptions } from "../progress.js";
import { Connection, IN_MEMORY } from "../store/connection.js";
import type { DocumentContent } from "../store/document-store.js";
import { StoredIndex } from "../store/stored-index.js";
import type { NewKnowledge } from "./knowledge.js";
import { writeIndex } from "./write.js";

/** How an index was built, without anything that it has learnt from its own documents. */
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

/** Builds an index of these documents in memory, and runs a job on it. */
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
