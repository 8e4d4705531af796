import { invalidInput, invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import { type Metadata, unknownId } from "../model/reader.js";
import { checkOptions, optionNames } from "../options.js";
import type { DocumentContent } from "../store/document-store.js";
import type { Editing } from "./context.js";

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

export type NewDocuments<Fields = Metadata> =
  Iterable<NewDocument<Fields>> | AsyncIterable<NewDocument<Fields>>;

/** What is to change in a document. The rest stays. */
export interface DocumentUpdate<Fields = Metadata> {
  readonly text?: string;
  readonly title?: string;
  /** These fields are set, and those that are null are removed. */
  readonly metadata?: { readonly [Name in keyof Fields]?: Fields[Name] | null };
}

const ORIGIN = { name: "the documents given", unit: "number" };
/** A batch ends at so many documents, or at so many characters. */
const BATCH = { documents: 256, characters: 2 ** 19 };

export const lengthOf = ({ title, text, metadata }: DocumentContent): number =>
  title.length + text.length + metadata.length;

/** Checks a document from a program, and puts it in the form that is stored. `name` is how an error refers to it. */
function contentOf(document: NewDocument<object>, name: string): DocumentContent {
  const refuse = (fault: string): never => {
    throw invalidInput(`${name} ${fault}.`);
  };
  const { id, text, title: ownTitle, metadata: ownMetadata, ...others } = document ?? {};
  const title = ownTitle ?? "";
  const metadata = ownMetadata ?? {};
  if (typeof id !== "string" || id === "") refuse("needs an id that is a string, and not empty");
  if (typeof text !== "string" || typeof title !== "string")
    refuse("needs its text, and any title, as a string");
  if (typeof metadata !== "object" || Array.isArray(metadata)) refuse("needs its metadata as an object");
  try {
    const json = JSON.stringify({ ...others, ...metadata });
    return { id, title, text, metadata: json, locator: null, outline: [], file: null };
  } catch (error) {
    return refuse(`has metadata that JSON cannot hold: ${(error as Error).message}`);
  }
}

/** A copy of a short array as it is now, since its caller may reuse its objects before the write has its turn. */
export function asGiven(documents: NewDocuments<object>): NewDocuments<object> {
  if (!Array.isArray(documents) || documents.length > BATCH.documents) return documents;
  return (documents as NewDocument<object>[]).map((document, i) => {
    const { id, title, text, metadata } = contentOf(document, `Document number ${i + 1}`);
    return { id, title, text, metadata: JSON.parse(metadata) as object };
  });
}

/** Checks a program's documents as they come. It yields the full batches, and returns the last. */
export async function* inBatches(
  documents: NewDocuments<object>,
): AsyncGenerator<DocumentContent[], DocumentContent[]> {
  if (
    typeof documents !== "object" ||
    documents === null ||
    !(Symbol.iterator in documents || Symbol.asyncIterator in documents)
  ) {
    throw invalidOption("The documents must be an iterable of { id, text }, such as an array.");
  }
  let batch: DocumentContent[] = [];
  let length: number = 0;
  let done: number = 0;
  for await (const document of documents) {
    const content = contentOf(document, `Document number ${++done}`);
    if (batch.push(content) < BATCH.documents && (length += lengthOf(content)) < BATCH.characters) continue;
    yield batch;
    batch = [];
    length = 0;
  }
  return batch;
}

/** Adds documents from a program, or replaces those that it added before. `done` documents have come before these. */
export function addDocuments(
  { changes }: Editing,
  batch: readonly DocumentContent[],
  done: number = 0,
): void {
  batch.forEach((document, i) => changes.put(document, ORIGIN, done + i + 1));
}

/** An update whose values are those of JSON, so that it can pass to another thread. */
export function checkUpdate(update: DocumentUpdate<object>): DocumentUpdate {
  const { text, title, metadata } = checkOptions(update, optionNames("text", "title", "metadata"));
  const content = contentOf({ id: "-", text: text ?? "", title, metadata }, "The update");
  return { text, title, metadata: JSON.parse(content.metadata) as Metadata };
}

export function updateDocument(
  editing: Editing,
  id: string,
  { text, title, metadata = {} }: DocumentUpdate,
): void {
  const stored = editing.documents.find(id);
  if (!stored) throw unknownId(id, `To add a document, use ${mention("add()")}.`);
  if (stored.file !== null)
    throw invalidInput(
      `The document ${JSON.stringify(id)} comes from ${editing.sources.file(stored.file).path}, and a sync would undo the update. Edit that file.`,
    );
  const fields = Object.entries({ ...(JSON.parse(stored.metadata) as Metadata), ...metadata });
  const kept = Object.fromEntries(fields.filter(([name]) => metadata[name] !== null));
  addDocuments(editing, [
    { ...stored, text: text ?? stored.text, title: title ?? stored.title, metadata: JSON.stringify(kept) },
  ]);
}
