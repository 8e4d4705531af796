import { invalidInput, invalidOption } from "../errors.js";
import type { Metadata } from "../model/reader.js";
import { reportReading, type Write } from "./context.js";

/** Its metadata can be left out unless `Fields` has a field that must be there. */
export type NewDocument<Fields = Metadata> = Content<Fields> &
  (Partial<Fields> extends Fields ? unknown : { readonly metadata: Fields });

interface Content<Fields> {
  readonly id: string;
  readonly text: string;
  readonly title?: string;
  /** Anything that JSON can hold. Any other field of the document joins it. */
  readonly metadata?: Fields;
}

const ORIGIN = { name: "the documents given", unit: "number" };
/** Documents between two turns of the event loop. */
const BATCH = 256;

/** Adds documents from a program, or replaces those that it added before. */
export async function addDocuments(
  write: Write,
  documents: Iterable<NewDocument<object>> | AsyncIterable<NewDocument<object>>,
): Promise<void> {
  if (
    typeof documents !== "object" ||
    documents === null ||
    !(Symbol.iterator in documents || Symbol.asyncIterator in documents)
  ) {
    throw invalidOption("The documents must be an iterable of { id, text }, such as an array.");
  }
  let done = 0;
  for await (const document of documents) {
    const refuse = (fault: string): never => {
      throw invalidInput(`Document number ${done} ${fault}.`);
    };
    done++;
    const { id, text, title: ownTitle, metadata: ownMetadata, ...others } = document ?? {};
    const [title, metadata] = [ownTitle ?? "", ownMetadata ?? {}];
    if (typeof id !== "string" || id === "") refuse("needs an id that is a string, and not empty");
    if (typeof text !== "string" || typeof title !== "string")
      refuse("needs its text, and any title, as a string");
    if (typeof metadata !== "object" || Array.isArray(metadata)) refuse("needs its metadata as an object");
    let json = "";
    try {
      json = JSON.stringify({ ...others, ...metadata });
    } catch (error) {
      refuse(`has metadata that JSON cannot hold: ${(error as Error).message}`);
    }
    write.changes.put(
      { id, title, text, metadata: json, locator: null, outline: [], file: null },
      ORIGIN,
      done,
    );
    write.job.signal?.throwIfAborted();
    if (done % BATCH === 0) await reportReading(write, done);
  }
}
