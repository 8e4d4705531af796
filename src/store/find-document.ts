import { LatentError } from "../errors.js";
import type { DocumentStore, StoredDocument } from "./document-store.js";
import type { Places } from "./places.js";
import type { SourceStore } from "./source-store.js";

interface Stores {
  readonly documents: DocumentStore;
  readonly sources: SourceStore;
  readonly places: Places;
}

/** The document that an id names, or else the one that was read from the file at that path. */
export function findDocument(stores: Stores, typed: string, advice: string): StoredDocument {
  const { documents } = stores;
  const document = documents.find(String(typed)) ?? documentAt(stores, String(typed));
  if (document) return document;
  documents.confirmAbsent(String(typed));
  throw new LatentError(
    "UNKNOWN_ID",
    `The index has no document with the id ${JSON.stringify(typed)}. ${advice}`,
  );
}

function documentAt({ documents, sources, places }: Stores, typed: string): StoredDocument | undefined {
  for (const name of places.namesFor(typed)) {
    const file = sources.findFile(name);
    const document = file?.documents === 1 ? documents.get(documents.keysOfFile(file.key)[0]) : undefined;
    // A record has no locator, and is not its file.
    const found = document?.locator ? document : documents.find(name);
    if (found) return found;
  }
  return undefined;
}
