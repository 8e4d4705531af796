import type { DuplicateGroups, RelatedResult } from "../../neighbours/related.js";
import { inline, notify, paint, print, printPieces } from "../output.js";

interface Flags {
  readonly json?: boolean;
}

const APPROXIMATE =
  "With so many documents, not every pair was compared. The lists hold exact copies, and on average about 98% or more of what --exact finds, which takes far longer.";

const named = (id: string, title: string = ""): string =>
  title === "" ? inline(id) : `${inline(id)}  ${inline(title)}`;

export function printGroups(flags: Flags, result: DuplicateGroups): void {
  if (result.approximate) notify(APPROXIMATE);
  print(flags, result, ({ groups, titles }) => {
    if (groups.length === 0) notify("There are no near-duplicates.");
    return groups.map((ids) => ids.map((id) => named(id, titles[id])).join("\n")).join("\n\n");
  });
}

export function printRelated({ json }: Flags, result: RelatedResult): void {
  result.warnings?.forEach(notify);
  if (result.approximate) notify(APPROXIMATE);
  printPieces(json ? asJson(result) : asText(result));
}

function* asJson({ related, ...others }: RelatedResult): Generator<string> {
  let separator = "";
  yield '{"related":{';
  for (const id in related) {
    yield `${separator}${JSON.stringify(id)}:${JSON.stringify(related[id])}`;
    separator = ",";
  }
  yield `}${Object.keys(others).length > 0 ? "," : ""}${JSON.stringify(others).slice(1)}\n`;
}

function* asText({ related }: RelatedResult): Generator<string> {
  const lists = Object.entries(related).filter(([, neighbours]) => neighbours.length > 0);
  const titles = new Map<string, string | undefined>();
  for (const [, neighbours] of lists) for (const { id, title } of neighbours) titles.set(id, title);
  if (lists.length === 0) notify("No documents are related.");
  for (const [id, neighbours] of lists) {
    yield `${paint("cyan", named(id, titles.get(id)))}\n`;
    for (const near of neighbours) yield `  ${near.score.toFixed(3)}  ${named(near.id, near.title)}\n`;
  }
}
