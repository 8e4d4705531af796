import type { Command } from "commander";
import { percent } from "../../tables/reports/format.js";
import type { Breakdown } from "../../topics/breakdown.js";
import {
  DEFAULT_TOPIC_DOCUMENTS,
  DEFAULT_TOPIC_TERMS,
  type Topic,
  type TopicOptions,
  type TopicsResult,
  type WeightedTerm,
} from "../../topics/topics.js";
import { addIndexCommand, type IndexFlags, threadsOption, withIndex } from "../index-flags.js";
import { positiveInteger } from "../options.js";
import { counted, inline, lineWidth, notify, paint, print, wrap } from "../output.js";

const INDENT = " ".repeat(12);
const SPARKS = " ▁▂▃▄▅▆▇█";
const MOST_GROUPS = 80;

const clipped = (text: string, room: number): string =>
  text.length > room ? `${text.slice(0, room - 1).toWellFormed()}…` : text;
const words = (terms: readonly WeightedTerm[]): string => inline(terms.map(({ term }) => term).join(", "));

function layOutTopic({ id, share, terms, opposite, documents }: Topic): string {
  const head = `${String(id).padStart(2)}. ${percent(share).padStart(6)}  `;
  const lines = [head + paint("bold", wrap(`${opposite ? "+ " : ""}${words(terms)}`, INDENT).trimStart())];
  if (opposite?.length) lines.push(wrap(`- ${words(opposite)}`, INDENT));
  const room = lineWidth() - INDENT.length;
  for (const { id, title } of documents)
    lines.push(INDENT + paint("dim", clipped(inline(`${id}  ${title}`).trim(), room)));
  return lines.join("\n");
}

/** Each value with its main topics; and where the values have an order, each topic's course over them. */
function layOutBreakdown({ field, groups, ordered }: Breakdown, topics: readonly Topic[]): string {
  const shown = groups.slice(0, MOST_GROUPS);
  const names = shown.map(({ value }) => inline(value).slice(0, 32));
  const width = Math.max(0, ...names.map((name) => name.length));
  const name = (topic: Topic): string => `${topic.id} ${inline(topic.terms[0]?.term ?? "")}`;
  const lines = shown.map(({ documents, shares }, i) => {
    const main = topics
      .filter((_, j) => shares[j] > 0)
      .sort((a, b) => shares[b.id - 1] - shares[a.id - 1])
      .slice(0, 3);
    const parts = main.map(
      (topic) => `${(100 * shares[topic.id - 1]).toFixed(0).padStart(3)}% ${name(topic).padEnd(16)}`,
    );
    return `${names[i].padEnd(width)}  ${String(documents).padStart(6)}  ${parts.join(" ")}`.trimEnd();
  });
  if (groups.length > shown.length)
    lines.push(`… and ${counted(groups.length - shown.length, "more value")}; --json has them all.`);
  else if (ordered && groups.length > 2) {
    lines.push("", paint("bold", `From ${names[0]} to ${names.at(-1)}`));
    topics.forEach((topic, j) => {
      const peak = Math.max(...groups.map(({ shares }) => shares[j])) || 1;
      lines.push(
        `${name(topic).slice(0, 18).padEnd(18)} ${groups.map(({ shares }) => SPARKS[Math.ceil((8 * shares[j]) / peak)]).join("")}`,
      );
    });
  }
  return [paint("bold", `By ${inline(field)}: documents, and their main topics`), ...lines].join("\n");
}

function layOutTopics({ topics, by, assignments }: TopicsResult): string {
  const parts = topics.map(layOutTopic);
  if (by) parts.push(layOutBreakdown(by, topics));
  if (assignments)
    parts.push(assignments.map(({ id, topic }) => `${topic ?? "-"}\t${inline(id)}`).join("\n"));
  return parts.join("\n\n");
}

export function addTopics(program: Command): void {
  addIndexCommand(program, "topics", "List the corpus's topics", [
    "latent topics",
    "latent topics -n 8 --by year",
    "latent topics --assign --json",
  ])
    .option("-n, --count <n>", "how many topics (default: by the size of the corpus)", positiveInteger)
    .option("--terms <n>", `terms for each topic (default: ${DEFAULT_TOPIC_TERMS})`, positiveInteger)
    .option(
      "--documents <n>",
      `typical documents for each topic (default: ${DEFAULT_TOPIC_DOCUMENTS})`,
      positiveInteger,
    )
    .option("--assign", "label each document with its strongest topic")
    .option("--by <field>", "show how the topics spread over a metadata field")
    .option("--raw", "show the singular vectors themselves")
    .addOption(threadsOption())
    .action(async (flags: IndexFlags & TopicOptions) => {
      const result = await withIndex(flags, (index, options) => index.topics(options));
      print(flags, result, layOutTopics);
      if (result.topics.length === 0) notify("There are no topics: the documents share too few words.");
    });
}
