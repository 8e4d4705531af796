import type { Command } from "commander";
import type { IndexedDocument } from "../../latent-index.js";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { inline, paint, print, printable } from "../output.js";

function layOut({ id, title, text, metadata }: IndexedDocument): string {
  const fields = Object.entries(metadata).map(([name, value]) =>
    paint("dim", inline(`${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)),
  );
  const head = [
    paint("cyan", inline(id)),
    ...(title === "" ? [] : [paint("bold", inline(title))]),
    ...fields,
  ];
  return `${head.join("\n")}\n\n${printable(text).trim()}`;
}

export function register(program: Command): void {
  addIndexCommand(program, "show <id>", "Print one document, with its metadata", [
    "latent show notes/coffee.md",
  ]).action(async (id: string, flags: IndexFlags) =>
    print(flags, await withIndex(flags, (index) => index.show(id)), layOut),
  );
}
