import type { WriteReport } from "../../indexing/write.js";
import type { SyncReport } from "../../latent-index.js";
import { counted, grouped, inline, notify } from "../output.js";

/** What the index holds after a write. */
export function layOutState({
  documents,
  terms,
  vocabulary,
  dimensions,
  language,
  refitted,
}: WriteReport): string {
  const sizes = [
    counted(documents, "document"),
    `${counted(vocabulary, "term")} (${grouped(terms)} in the model)`,
    counted(dimensions, "dimension"),
  ];
  return `The index has ${sizes.join(", ")}; language: ${language}.${refitted ? " The model is newly fitted." : ""}`;
}

export function layOutSync(report: SyncReport): string {
  const { added, updated, removed, unchanged, skipped } = report;
  const counts = `${added} added, ${updated} updated, ${removed} removed, ${unchanged} unchanged`;
  return `${counts}${skipped.length > 0 ? `, ${skipped.length} skipped` : ""}.\n${layOutState(report)}`;
}

/** Says what was taken from each table, and all that was left out. */
export function notifySync({ fields, skipped, dataFiles, otherFiles }: SyncReport): void {
  for (const { source, id, title, text } of fields) {
    const taken = [id === undefined ? "ids made from the content" : `id from "${id}"`];
    if (title !== undefined) taken.push(`title from "${title}"`);
    if (text.length > 0) taken.push(`text from ${text.map((name) => `"${name}"`).join(" and ")}`);
    notify(inline(`${source}: ${taken.join(", ")}.`));
  }
  for (const { source, reason } of skipped)
    notify(inline(reason.startsWith(`${source} `) ? `Skipped: ${reason}` : `Skipped ${source}: ${reason}`));
  if (dataFiles > 0)
    notify(`Left out ${counted(dataFiles, "data file")} (JSON or tables). Name one to index its records.`);
  if (otherFiles > 0)
    notify(
      `Left out ${counted(otherFiles, "other file")}, such as images, code, or files with no extension. Name a text file to index it.`,
    );
}
