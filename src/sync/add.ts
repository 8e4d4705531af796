import { invalidInput, invalidOption } from "../errors.js";
import { mention } from "../mentions.js";
import { type Metadata, unknownId } from "../model/reader.js";
import { checkOptions, optionNames } from "../options.js";
import type { DocumentContent } from "../store/document-store.js";
import type { Editing } from "./context.js";

/** A document to add to an index. Its `metadata` is optional unless `Fields` has a required field. */
export type NewDocument<Fields = Metadata> = Content<Fields> &
  (Partial<Fields> extends Fields
    ? unknown
    : {
        /** The document's metadata, which is required because `Fields` has a required field. */
        readonly metadata: Fields;
      });

/** The fields of a document that is added to an index. */
interface Content<Fields> {
  /** The document's unique, non-empty name. Adding a document with the same id again replaces it. */
  readonly id: string;
  /** The text to index. It is taken as plain text, so any markup in it is not removed. */
  readonly text: string;
  /** The document's title, which is searched along with the text. The default is no title. */
  readonly title?: string;
  /**
   * Data to store with the document, for filtering and display. It is stored as JSON, so a `Date` comes back
   * as a string. Any other property of the document object is merged into the metadata.
   */
  readonly metadata?: Fields;
}

/** The documents to add to an index: an array, or any other iterable or async iterable. */
export type NewDocuments<Fields = Metadata> =
  Iterable<NewDocument<Fields>> | AsyncIterable<NewDocument<Fields>>;

/** The changes to make to a document. Anything that is omitted keeps its value. */
export interface DocumentUpdate<Fields = Metadata> {
  /** The document's whole new text. It is taken as plain text, so any markup in it is not removed. */
  readonly text?: string;
  /** The document's new title. An empty string removes the title. */
  readonly title?: string;
  /**
   * The metadata fields to set. A field whose value is null is removed, and fields that are not named are
   * kept.
   */
  readonly metadata?: { readonly [Name in keyof Fields]?: Fields[Name] | null };
}

const ORIGIN = { name: "the documents given", unit: "number" };
/** The limits on one batch of added documents. A batch ends as soon as it reaches either limit. */
const BATCH = { documents: 256, characters: 2 ** 19 };

export const lengthOf = ({ title, text, metadata }: DocumentContent): number =>
  title.length + text.length + metadata.length;

/**
 * Validates a document passed to the library, and converts it to its stored form. Error messages refer to the
 * document as `name`.
 */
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

/**
 * Copies an array of at most `BATCH.documents` documents, since the caller may reuse the objects before the
 * queued write runs. Longer arrays and other iterables are returned as they are.
 */
export function copyIfShort(documents: NewDocuments<object>): NewDocuments<object> {
  if (!Array.isArray(documents) || documents.length > BATCH.documents) return documents;
  return (documents as NewDocument<object>[]).map((document, i) => {
    const { id, title, text, metadata } = contentOf(document, `Document number ${i + 1}`);
    return { id, title, text, metadata: JSON.parse(metadata) as object };
  });
}

/**
 * Validates documents as they are iterated, and groups them into batches. Full batches are yielded, and the
 * final, partial batch is the generator's return value.
 */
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
    done++;
    const content = contentOf(document, `Document number ${done}`);
    batch.push(content);
    length += lengthOf(content);
    if (batch.length < BATCH.documents && length < BATCH.characters) continue;
    yield batch;
    batch = [];
    length = 0;
  }
  return batch;
}

/**
 * Adds a batch of documents passed to the library, replacing any added earlier under the same ids. `done` is
 * the number of documents in earlier batches, and serves to number the documents in error messages.
 */
export function addDocuments(
  { changes }: Editing,
  batch: readonly DocumentContent[],
  done: number = 0,
): void {
  batch.forEach((document, i) => changes.put(document, ORIGIN, done + i + 1));
}

/** Validates an update, and returns a copy with only JSON values, which can be sent to a worker thread. */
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
