import { type Command, InvalidArgumentError, Option } from "commander";
import type { LatentIndex } from "../../latent-index.js";
import type { TopicEdit } from "../../topics/editing.js";
import { DEFAULT_TOPIC_DOCUMENTS, DEFAULT_TOPIC_TERMS, type TopicOptions } from "../../topics/types.js";
import {
  addIndexCommand,
  countOption,
  type IndexFlags,
  threadsOption,
  whereOption,
  withDocuments,
  withIndex,
} from "../index-flags.js";
import { layOutComparison, layOutShares, layOutTopics } from "../layout/topics.js";
import { onlyOnce, positiveInteger } from "../options.js";
import { notify, print } from "../output.js";
import { withProgress } from "../progress.js";

const wholeNumbers = (text: string): number[] => text.split(",").map((part) => positiveInteger(part.trim()));

interface Flags extends IndexFlags, TopicOptions, TopicEdit {
  readonly compare?: number[];
  readonly of?: string;
}

/**
 * The flags that control how topics are listed. All conflict with --of, and all but --stability with
 * --compare.
 */
const LISTING_FLAGS = ["terms", "documents", "topic", "assign", "by", "raw", "report", "stability"];

function editOption(flags: string, description: string): Option {
  return new Option(flags, description).conflicts(["compare", "of", "raw", "topic"]);
}

function topicNames(text: string, previous: Record<number, string> = {}): Record<number, string> {
  const [, id, name] = /^\s*(\d+)\s*=(.*)$/s.exec(text) ?? [];
  if (id === undefined)
    throw new InvalidArgumentError("It must be a topic's number and a name, as in 3=Billing.");
  return { ...previous, [Number(id)]: name };
}

export function addTopics(program: Command): void {
  addIndexCommand(program, "topics", "List the corpus's topics", [
    "latent topics",
    "latent topics -n 8 --by year --stability",
    "latent topics --compare 5,10,20",
    "latent topics --topic 3",
    "latent topics --keep -n 8",
    "latent topics --name 1=Billing --merge 4,7 --split 2",
    "latent topics --by created:month --report topics.html",
  ])
    .addOption(countOption())
    .option("--terms <n>", `terms for each topic (default: ${DEFAULT_TOPIC_TERMS})`, positiveInteger)
    .option(
      "--documents <n>",
      `typical documents for each topic (default: ${DEFAULT_TOPIC_DOCUMENTS})`,
      positiveInteger,
    )
    .option("--topic <n>", "list the documents of one topic", positiveInteger)
    .option("--assign", "label each document with its strongest topic")
    .option("--by <field>", "show how the topics spread over a metadata field", onlyOnce)
    .addOption(whereOption())
    .option("--stability", "say how well each topic returns in random halves of the documents")
    .addOption(
      new Option("--compare <counts>", "compare numbers of topics, such as 5,10,20")
        .argParser(wholeNumbers)
        .conflicts(["count", ...LISTING_FLAGS.filter((flag) => flag !== "stability")]),
    )
    .option("--raw", "show the singular vectors themselves")
    .option("--report <file>", "write a page on the topics to an .html file")
    .addOption(
      new Option("--of <text>", "show the topics of a text").conflicts([...LISTING_FLAGS, "compare"]),
    )
    .addOption(editOption("--keep", "store the topics in the index, so that they last"))
    .addOption(editOption("--forget", "drop the kept topics"))
    .addOption(editOption("--name <n=text>", "name a kept topic (repeatable)").argParser(topicNames))
    .addOption(
      editOption("--merge <a,b>", "make one kept topic of several (repeatable)").argParser(
        (text: string, previous: number[][] = []) => [...previous, wholeNumbers(text)],
      ),
    )
    .addOption(
      editOption("--split <n>", "part a kept topic in two (repeatable)").argParser(
        (text: string, previous: number[] = []) => [...previous, ...wholeNumbers(text)],
      ),
    )
    .addOption(
      editOption("--add <n>", "add so many kept topics, for a new subject").argParser(positiveInteger),
    )
    .addOption(threadsOption())
    .action(({ compare, of, keep, forget, name, merge, split, add, ...flags }: Flags) =>
      (flags.raw ? withIndex : withDocuments)(flags, async (index, given) => {
        const { count, where, threads } = given;
        if (compare)
          return print(
            flags,
            await withProgress((onProgress) => index.compareTopics(compare, { where, threads, onProgress })),
            layOutComparison,
          );
        if (of !== undefined) return printTopicsOf(index, of, flags);
        const edit = { keep, forget, name, merge, split, add };
        if (Object.values(edit).every((value) => value === undefined))
          return printTopics(index, given, flags);
        await editAndPrint(index, { ...edit, count, ...((keep ?? add) && { where }) }, given, flags);
      }),
    );
}

async function printTopics(
  index: LatentIndex,
  options: TopicOptions,
  flags: IndexFlags,
  previous: readonly string[] = [],
): Promise<void> {
  const result = await withProgress((onProgress) => index.topics({ ...options, onProgress }));
  print(flags, { ...result, warnings: [...previous, ...result.warnings] }, layOutTopics);
  if (options.report !== undefined) notify(`Wrote ${options.report}`);
  if (result.topics.length + result.warnings.length === 0 && !index.isModel())
    notify("There are no topics: the documents share too few words.");
}

/**
 * Edits the topics that are stored in the index, and then lists them. An edit cannot be undone, so the
 * options for the list are validated first.
 */
async function editAndPrint(
  index: LatentIndex,
  edit: TopicEdit,
  options: TopicOptions,
  flags: IndexFlags,
): Promise<void> {
  const { by, where, report, threads } = options;
  // These calls are made only so that a bad condition or field throws before the edit.
  index.list({ where, limit: 1 });
  if (by !== undefined && !/^topic(?:_name)?$/i.test(by)) await index.termsBy(by, { where: { id: [] } });
  await (await import("../../export/table.js")).guardOutput(["report", ".html"], report, [index.path]);
  const edited = await withProgress((onProgress) => index.editTopics(edit, { threads, onProgress }));
  if (edited.topics.length === 0) return print(flags, edited, () => "The index keeps no topics now.");
  await printTopics(index, { ...options, count: undefined }, flags, edited.warnings).catch((error: Error) => {
    error.message = `The edit is saved, but the topics cannot be shown. ${error.message}`;
    throw error;
  });
}

async function printTopicsOf(
  index: LatentIndex,
  text: string,
  { json, count, where, threads }: Flags,
): Promise<void> {
  const options = { count, where, threads };
  const shares = await withProgress((onProgress) => index.topicShares({ text }, { ...options, onProgress }));
  if (shares.topics.length === 0) notify("The text fits no topic.");
  if (shares.poorFit) notify("The text fits even its first topic poorly.");
  if (index.has(text))
    notify('That is taken as a text, and not as an id. "latent show" gives a document\'s kept topic.');
  const { topics } =
    json || shares.topics.every(({ name }) => name !== undefined)
      ? { topics: [] }
      : await index.topics({ ...options, documents: 1 });
  print({ json }, shares, () => layOutShares(shares, topics));
}
