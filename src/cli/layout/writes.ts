import type { BoilerplateReport } from "../../boilerplate/subtraction.js";
import type { FieldReport } from "../../sync/read.js";
import { counted, inline } from "../output.js";

export function describeFields({ source, id, title, text }: FieldReport): string {
  const taken = [id === undefined ? "ids made from the content" : `id from "${id}"`];
  if (title !== undefined) taken.push(`title from "${title}"`);
  if (text.length > 0) taken.push(`text from ${text.map((name) => `"${name}"`).join(" and ")}`);
  return inline(`${source}: ${taken.join(", ")}.`);
}

/**
 * Formats a sentence about the boilerplate that was found. `outcome` says what happened to it, such as "was
 * left out", and `canKeep` adds a hint about --boilerplate keep.
 */
export function layOutBoilerplate(
  { documents, examples }: BoilerplateReport,
  outcome: string,
  canKeep: boolean = true,
): string {
  const shown = examples.map((text) => `"${inline(text)}"`).join(", ");
  const remedy = canKeep ? " If that is content, use --boilerplate keep." : "";
  return `Text that repeats in ${counted(documents, "document")} ${outcome}, such as ${shown}.${remedy}`;
}
