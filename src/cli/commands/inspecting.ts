import type { Command } from "commander";
import type { IndexedDocument, ShowOptions } from "../../corpus/hits/places.js";
import type { LatentIndex } from "../../latent-index.js";
import { addIndexCommand, type IndexFlags, withIndex } from "../index-flags.js";
import { layOutPlace } from "../layout/hits.js";
import { layOutInfo } from "../layout/info.js";
import { naturalNumber } from "../options.js";
import { counted, inline, paint, print, printable } from "../output.js";

function layOutDocument(document: IndexedDocument): string {
  const { title, text, metadata, topic, heading = title } = document;
  const fields = Object.entries(metadata).map(([name, value]) =>
    paint("dim", inline(`${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`)),
  );
  const head = [
    paint("cyan", layOutPlace(document)),
    ...(title === "" ? [] : [paint("bold", inline(title))]),
    ...(heading === title ? [] : [inline(`› ${heading}`)]),
    ...fields,
    ...(topic ? [paint("dim", inline(`kept topic: ${topic.id} ${topic.name ?? ""}`).trim())] : []),
  ];
  return `${head.join("\n")}\n\n${printable(text).trim()}`;
}

export function addShow(program: Command): void {
  addIndexCommand(program, "show <id>", "Print one document or one passage, with its metadata", [
    "latent show notes/coffee.md",
    "latent show notes/coffee.md:120    # the passage with that line",
  ])
    .option("--start <n>", "print from this offset in the text, as a hit gives it", naturalNumber)
    .option("--end <n>", "print up to this offset", naturalNumber)
    .action(async (id: string, flags: IndexFlags & ShowOptions) =>
      print(flags, await withIndex(flags, (index, options) => index.show(id, options)), layOutDocument),
    );
}

async function infoWithChanges(index: LatentIndex): Promise<Parameters<typeof layOutInfo>[0]> {
  const changes = await index.changes();
  return Object.values(changes).flat().length > 0 ? { ...index.info(), changes } : index.info();
}

export function addInfo(program: Command): void {
  addIndexCommand(program, "info", "Show the index's sizes, settings, spectrum and staleness", [
    "latent info --db papers.db",
  ]).action(async (flags: IndexFlags) => print(flags, await withIndex(flags, infoWithChanges), layOutInfo));
}

export function addCheck(program: Command): void {
  addIndexCommand(program, "check", "Verify the whole index file", ["latent check --db papers.db"]).action(
    async (flags: IndexFlags) => {
      const report = await withIndex(flags, (index) => index.check());
      print(
        flags,
        report,
        ({ documents, passages }) =>
          `The index is sound: ${counted(documents, "document")} in ${counted(passages, "passage")}.`,
      );
    },
  );
}
