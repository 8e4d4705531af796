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

/** These flags shape a list of topics. */
const LISTING_FLAGS = ["terms", "documents", "topic", "assign", "by", "raw", "report", "stability"];

function editOption(flags: string, description: string): Option {
  return new Option(flags, description).conflicts(["compare", "of", "raw"]);
}

function topicNames(text: string, earlier: Record<number, string> = {}): Record<number, string> {
  const [, id, name] = /^\s*(\d+)\s*=(.*)$/s.exec(text) ?? [];
  if (id === undefined)
    throw new InvalidArgumentError("It must be a topic's number and a name, as in 3=Billing.");
  return { ...earlier, [Number(id)]: name };
}

export function addTopics(program: Command): void {
  addIndexCommand(program, "topics", "List the corpus's topics", [
    "latent topics",
    "latent topics -n 8 --by year --stability",
    "latent topics --compare 5,10,20",
    "latent topics --topic 3",
    "latent topics --keep -n 8",
    "latent topics --name 1=Billing --merge 4,7 --split 2",
    "latent topics --by month --report topics.html",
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
        (text: string, earlier: number[][] = []) => [...earlier, wholeNumbers(text)],
      ),
    )
    .addOption(
      editOption("--split <n>", "part a kept topic in two (repeatable)").argParser(
        (text: string, earlier: number[] = []) => [...earlier, ...wholeNumbers(text)],
      ),
    )
    .addOption(threadsOption())
    .action(({ compare, of, keep, forget, name, merge, split, ...flags }: Flags) =>
      (flags.raw ? withIndex : withDocuments)(flags, async (index, given) => {
        const { count, where, threads } = given;
        if (compare)
          return print(
            flags,
            await withProgress((onProgress) => index.compareTopics(compare, { where, threads, onProgress })),
            layOutComparison,
          );
        if (of !== undefined) return printTopicsOf(index, of, flags);
        const isEdit = (keep ?? forget ?? name ?? merge ?? split) !== undefined;
        const chosen = keep ? { count, where } : { count };
        const edited =
          isEdit &&
          (await withProgress((onProgress) =>
            index.editTopics({ keep, forget, name, merge, split, ...chosen, threads, onProgress }),
          ));
        if (edited && edited.topics.length === 0)
          return print(flags, edited, () => "The index keeps no topics now.");
        // After an edit, the kept topics are shown whatever their number.
        const options = edited ? { ...given, count: undefined } : given;
        const result = await withProgress((onProgress) => index.topics({ ...options, onProgress }));
        print(
          flags,
          { ...result, warnings: [...(edited ? edited.warnings : []), ...result.warnings] },
          layOutTopics,
        );
        if (flags.report !== undefined) notify(`Wrote ${flags.report}`);
        if (result.topics.length + result.warnings.length === 0 && !index.isModel())
          notify("There are no topics: the documents share too few words.");
      }),
    );
}

async function printTopicsOf(
  index: LatentIndex,
  text: string,
  { json, count, where, threads }: Flags,
): Promise<void> {
  const options = { count, where, threads };
  const shares = await withProgress((onProgress) => index.topicShares({ text }, { ...options, onProgress }));
  if (shares.topics.length === 0) notify("The text fits no topic.");
  const { topics } =
    json || shares.topics.length === 0 ? { topics: [] } : await index.topics({ ...options, documents: 1 });
  print({ json }, shares, () => layOutShares(shares, topics));
}
