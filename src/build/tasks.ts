import { threadId } from "node:worker_threads";
import { findRepeats, type Repeats } from "../boilerplate/detection.js";
import { invalidInput, LatentError } from "../errors.js";
import type { FileContent } from "../sources/document.js";
import { segmentBatch } from "../terms/segmenter.js";
import type { AnalysedCounts } from "../terms/vocabulary.js";
import { WordCounter } from "../terms/word-counter.js";
import type { Analyser, Analysis } from "../text/analyser.js";
import { analyserFor } from "../text/natural.js";
import { type Failure, toFailure } from "../workers/failure.js";
import type { Answer, Handler } from "../workers/remote.js";
import type { TaskPool } from "../workers/task-pool.js";

export interface FileToRead {
  readonly path: string;
  readonly encoding: string | undefined;
}

/** A file's content, or why there is none. Undefined if it holds records. */
export type Extraction = FileContent | undefined | { readonly failure: Failure };

export type Task =
  | { readonly count: string[] }
  | { readonly read: FileToRead[] }
  | { readonly repeats: Parameters<typeof findRepeats> };
type Result = AnalysedCounts | Extraction[] | Repeats;
export type Pool = TaskPool<Task, Result>;

async function extract({ path, encoding }: FileToRead): Promise<Extraction> {
  const { readDocument } = await import("../sources/document.js");
  try {
    return await readDocument(path, { encoding });
  } catch (cause) {
    if (cause instanceof LatentError) return { failure: toFailure(cause) };
    const message = `Cannot read ${path}: ${String(cause)}`;
    return { failure: toFailure(invalidInput(message, { cause })) };
  }
}

/** Counts texts, and finds the terms of each new word. */
export function createCounter(analysis: Analysis): (texts: string[]) => AnalysedCounts {
  let tools: [WordCounter, Analyser] | undefined;
  return (texts) => {
    const [counter, analyser] = (tools ??= [new WordCounter(), analyserFor(analysis)]);
    const counts = counter.count(texts);
    const newTerms: string[] = [];
    const termEnds = new Uint32Array(counts.newWords.length);
    counts.newWords.forEach((word, i) => {
      for (const term of analyser.termsOf(word)) termEnds[i] = newTerms.push(term);
    });
    return { ...counts, ...segmentBatch(texts), thread: threadId, newTerms, termEnds };
  };
}

/** The work of indexing that any thread can do: extracting text, counting its words, and finding what repeats. */
export function createHandler(analysis: Analysis): Handler<Task, Result> {
  const count = createCounter(analysis);
  const readAll = async (files: FileToRead[]): Promise<Answer<Extraction[]>> => {
    const extractions: Extraction[] = [];
    for (const file of files) extractions.push(await extract(file));
    return [extractions];
  };
  return (task) => {
    if ("read" in task) return readAll(task.read);
    if ("repeats" in task) return [findRepeats(...task.repeats)];
    const counts = count(task.count);
    return [
      counts,
      [counts.columnIndices.buffer, counts.values.buffer, counts.segments.buffer] as ArrayBuffer[],
    ];
  };
}
