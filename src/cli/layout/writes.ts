import type { BoilerplateReport } from "../../boilerplate/subtraction.js";
import type { FieldReport } from "../../sync/read.js";
import { counted, inline } from "../output.js";

export function describeFields({ source, id, title, text }: FieldReport): string {
  const taken = [id === undefined ? "ids made from the content" : `id from "${id}"`];
  if (title !== undefined) taken.push(`title from "${title}"`);
  if (text.length > 0) taken.push(`text from ${text.map((name) => `"${name}"`).join(" and ")}`);
  return inline(`${source}: ${taken.join(", ")}.`);
}

/** `fate` says what has become of it. */
export function layOutBoilerplate(
  { documents, examples }: BoilerplateReport,
  fate: string,
  isChoice: boolean = true,
): string {
  const shown = examples.map((text) => `"${inline(text)}"`).join(", ");
  const remedy = isChoice ? " If that is content, use --boilerplate keep." : "";
  return `Text that repeats in ${counted(documents, "document")} ${fate}, such as ${shown}.${remedy}`;
}
