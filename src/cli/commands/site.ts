import { type Command, Option } from "commander";
import type { BuildSiteOptions } from "../../site/writer/folder.js";
import type { SiteReport } from "../../site/writer/publish.js";
import { addCommand, commaList, repeated } from "../options.js";
import { counted, withThousands, print } from "../output.js";
import { withProgress } from "../progress.js";

export const keepListsOption = (): Option =>
  new Option("--keep-lists", "also search the pages that only list other pages, such as an archive");

export const baseOption = (): Option =>
  new Option("--base <path>", "the path that the site is served under (default: as its pages say, or /)");

export function layOutSite({ documents, files, bytes, startBytes, html }: SiteReport): string {
  const size = (count: number): string => `${withThousands(Math.ceil(count / 1000))} kB`;
  return [
    `Exported ${counted(documents, "document")} in ${counted(files, "file")} of ${size(bytes)} in all. A first search starts with ${size(startBytes)}.`,
    "Add these two lines to each page, where the search field should be:",
    "",
    html,
  ].join("\n");
}

export function addSite(program: Command): void {
  addCommand(program, "site <folder>", "Add search to a built static site, with no index left behind", [
    "latent site public",
    "latent site _site --exclude legal --base /blog/",
  ])
    .option("--out <folder>", "where to write the search (default: search inside the site)")
    .option("--exclude <glob>", "leave out matching pages and folders (repeatable)", repeated)
    .option("--fields <a,b,c>", "the metadata to publish (default: tags,date)", commaList)
    .addOption(keepListsOption())
    .addOption(baseOption())
    .option("--language <code>", "the site's language (default: detected)")
    .option("--synonyms <file>", "a list of synonyms in Solr's format")
    .action(async (folder: string, { json, ...options }: BuildSiteOptions & { readonly json?: boolean }) => {
      const { buildSite } = await import("../../site/writer/folder.js");
      print(
        { json },
        await withProgress((onProgress) => buildSite(folder, { ...options, onProgress })),
        layOutSite,
      );
    });
}
