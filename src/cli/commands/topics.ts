import type { Command } from "commander";
import type { TopicOptions } from "../../topics/topics.js";
import { addIndexCommand, type IndexFlags, threadsOption, withIndex } from "../index-flags.js";
import { layOutTopics } from "../layout/topics.js";
import { positiveInteger } from "../options.js";
import { notify, print } from "../output.js";

export function register(program: Command): void {
  addIndexCommand(program, "topics", "List the corpus's topics", [
    "latent topics",
    "latent topics -n 8 --by year",
    "latent topics --assign --json",
  ])
    .option("-n, --count <n>", "how many topics (default: by the size of the corpus)", positiveInteger)
    .option("--terms <n>", "terms for each topic (default: 10)", positiveInteger)
    .option("--documents <n>", "typical documents for each topic (default: 3)", positiveInteger)
    .option("--assign", "label each document with its strongest topic")
    .option("--by <field>", "show how the topics spread over a metadata field")
    .option("--raw", "show the singular vectors themselves")
    .addOption(threadsOption())
    .action(async (flags: IndexFlags & TopicOptions) => {
      const result = await withIndex(flags, (index) => index.topics(flags));
      result.warnings.forEach(notify);
      if (result.topics.length === 0) notify("There are no topics: the documents share too few words.");
      print(flags, result, layOutTopics);
    });
}
