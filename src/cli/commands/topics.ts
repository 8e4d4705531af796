import { type Command, Option } from "commander";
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
import { layOutComparison, layOutTopics } from "../layout/topics.js";
import { onlyOnce, positiveInteger } from "../options.js";
import { notify, print } from "../output.js";
import { withProgress } from "../progress.js";

const wholeNumbers = (text: string): number[] => text.split(",").map((part) => positiveInteger(part.trim()));

export function addTopics(program: Command): void {
  addIndexCommand(program, "topics", "List the corpus's topics", [
    "latent topics",
    "latent topics -n 8 --by year --stability",
    "latent topics --compare 5,10,20",
    "latent topics --topic 3",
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
        .conflicts(["count", "terms", "documents", "topic", "assign", "by", "raw"]),
    )
    .option("--raw", "show the singular vectors themselves")
    .addOption(threadsOption())
    .action(({ compare, ...flags }: IndexFlags & TopicOptions & { compare?: number[] }) =>
      (flags.raw ? withIndex : withDocuments)(flags, async (index, options) => {
        const { where, threads } = options;
        if (compare)
          return print(
            flags,
            await withProgress((onProgress) => index.compareTopics(compare, { where, threads, onProgress })),
            layOutComparison,
          );
        const result = await withProgress((onProgress) => index.topics({ ...options, onProgress }));
        print(flags, result, layOutTopics);
        if (result.topics.length + result.warnings.length === 0 && !index.isModel())
          notify("There are no topics: the documents share too few words.");
      }),
    );
}
