import type { DocumentContent } from "../store/document-store.js";
import { addDocuments, type DocumentUpdate, updateDocument } from "./add.js";
import type { Editing } from "./context.js";
import { type Removal, removeDocuments } from "./remove.js";

/** A call to `add`, `update` or `remove`, described as plain data that can be sent to a worker thread. */
export type Edit =
  | { readonly kind: "add"; readonly documents: readonly DocumentContent[] }
  | { readonly kind: "update"; readonly id: string; readonly update: DocumentUpdate }
  | ({ readonly kind: "remove" } & Removal);

export function applyEdit(editing: Editing, edit: Edit): void {
  if (edit.kind === "add") addDocuments(editing, edit.documents);
  else if (edit.kind === "update") updateDocument(editing, edit.id, edit.update);
  else removeDocuments(editing, edit);
}
