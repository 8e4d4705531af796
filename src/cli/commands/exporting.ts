import { type Command, Option } from "commander";
import type { Exportable, ExportOptions } from "../../export/export.js";
import { rejectOptions } from "../../options.js";
import type { SiteOptions } from "../../site/writer/site.js";
import {
  addIndexCommand,
  countOption,
  type IndexFlags,
  whereOption,
  withDocuments,
  withIndex,
} from "../index-flags.js";
import { commaList } from "../options.js";
import { counted, inline, print } from "../output.js";
import { withProgress } from "../progress.js";
import { baseOption, keepListsOption, layOutSite } from "./site.js";

type Flags = IndexFlags & ExportOptions & SiteOptions & { readonly out: string };

const SITE_FLAGS = ["root", "fields", "markdownUrls", "publishSources", "keepLists", "base"] as const;

async function exportSite(flags: Flags): Promise<void> {
  rejectOptions(flags, ["raw", "count", "where"], "is not for a site");
  const { out, root, fields, markdownUrls, publishSources, keepLists, base } = flags;
  const report = await withIndex(flags, (index) =>
    withProgress((onProgress) =>
      index.exportSite(out, { root, fields, markdownUrls, publishSources, keepLists, base, onProgress }),
    ),
  );
  print(flags, report, layOutSite);
}

async function exportModel(flags: Flags): Promise<void> {
  rejectOptions(flags, ["raw", "count", "where", ...SITE_FLAGS], "is not for a model");
  print(flags, await withIndex(flags, (index) => index.exportModel(flags.out)), ({ rows, columns }) =>
    inline(`Wrote a model of ${counted(rows, "term")} in ${counted(columns, "dimension")}: ${flags.out}`),
  );
}

async function exportFile(what: Exportable, flags: Flags): Promise<void> {
  rejectOptions(flags, SITE_FLAGS, "is for a site only");
  const { out, raw, count, where } = flags;
  const report = await (what === "terms" ? withIndex : withDocuments)(flags, (index) =>
    withProgress((onProgress) => index.export(what, out, { raw, count, where, onProgress })),
  );
  print(flags, report, ({ rows, columns, files }) =>
    inline(`Wrote ${counted(rows, "row")} of ${counted(columns, "column")}: ${files.join(", ")}`),
  );
}

function forTopics(option: Option): Option {
  option.description = `for topics: ${option.description}`;
  return option;
}

export function addExport(program: Command): void {
  addIndexCommand(
    program,
    "export <what>",
    "Write search for a static site, the model, the matrix, the vectors of documents or terms, or each document's topics",
    [
      "latent export site --out public/search --root public",
      "latent export model --out model.db",
      "latent export matrix --out matrix.mtx",
      "latent export documents --out documents.npy",
      "latent export terms --out terms.txt",
      "latent export topics --out topics.csv -n 12",
    ],
  )
    .requiredOption(
      "--out <path>",
      "a site: a folder; the model: .db; the matrix: .mtx; vectors: .npy, .csv, .jsonl or word2vec .txt; topics: .csv",
    )
    .option("--root <folder>", "the folder whose files are at the site's root (default: the one source)")
    .option("--fields <a,b,c>", "the metadata that the site may publish (default: none)", commaList)
    .addOption(
      new Option("--markdown-urls <style>", "whether a.md is at a/ (default) or at a.html").choices([
        "folder",
        "html",
      ]),
    )
    .option(
      "--publish-sources",
      "the whole text of every document is public, so the site may have more than built HTML and PDF files",
    )
    .addOption(keepListsOption())
    .addOption(baseOption())
    .option("--raw", "the matrix as raw counts")
    .addOption(forTopics(countOption()))
    .addOption(forTopics(whereOption()))
    .addHelpText(
      "after",
      `\nThe vectors of terms are rows of V·Σ, and those of documents are rows of U·Σ. Their cosines are those of "compare".`,
    )
    .action((what: Exportable | "site" | "model", flags: Flags) => {
      if (what === "site") return exportSite(flags);
      if (what === "model") return exportModel(flags);
      return exportFile(what, flags);
    });
}
