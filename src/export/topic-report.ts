// Writes a self-contained HTML report on the topics, for a reader who has neither the index nor Latent.
import { filterOf } from "../corpus/filter.js";
import type { Snapshot, Source } from "../corpus/snapshot.js";
import { mention, withoutAdvice } from "../mentions.js";
import { rejectOptions } from "../options.js";
import { writeChunks } from "../outputs/file.js";
import { escapeHtml, keyList, page, panel, table } from "../outputs/page.js";
import type { Breakdown } from "../topics/breakdown.js";
import { topics } from "../topics/topics.js";
import type { Topic, TopicOptions, TopicsResult } from "../topics/types.js";
import { packageVersion } from "../version.js";
import { guardOutput } from "./table.js";

const MAX_GROUPS = 60;
const HEADING_TERMS = 3;

const count = (value: number): string => value.toLocaleString("en");
const percent = (share: number): string => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;

function headingOf({ id, name, terms }: Topic): string {
  return `${id}. ${
    name ??
    terms
      .slice(0, HEADING_TERMS)
      .map(({ term }) => term)
      .join(", ")
  }`;
}

function overview(all: readonly Topic[]): string {
  const largest = Math.max(...all.map(({ share }) => share));
  const hasStability = all[0].stability !== undefined;
  const head = [
    "Topic",
    "Documents",
    "Share",
    "",
    "Coverage",
    "Coherence",
    ...(hasStability ? ["Stability"] : []),
  ];
  const rows = all.map((topic) => {
    const { size = 0, share, coverage = 0, coherence = 0, stability } = topic;
    const bar = `<span class="bar" style="width: ${((100 * share) / (largest || 1)).toFixed(1)}%"></span>`;
    const figures = [
      count(size),
      percent(share),
      bar,
      percent(coverage),
      coherence.toFixed(2),
      stability?.toFixed(2) ?? [],
    ];
    return `<tr>${[escapeHtml(headingOf(topic)), ...figures.flat()].map((cell) => `<td>${cell}</td>`).join("")}</tr>`;
  });
  const body = `<div class="scroll"><table><tr>${head.map((cell) => `<th>${cell}</th>`).join("")}</tr>${rows.join("")}</table></div>`;
  return panel(
    "Overview",
    "A share is of the documents that have a topic. The method, below, defines the other figures.",
    body,
    true,
  );
}

function topicPanel(topic: Topic): string {
  const { size = 0, share, terms, mixed, documents } = topic;
  const quotes = documents.map(
    ({ id, title, excerpt }) =>
      `<blockquote dir="auto">${escapeHtml(excerpt)}<br><cite>${escapeHtml(title === "" ? id : `${title} (${id})`)}</cite></blockquote>`,
  );
  const facts = [
    ["Words", terms.map(({ term }) => term).join(", ")],
    ...(mixed ? [["Mixes", mixed.map((words) => words.join(", ")).join(" / ")]] : []),
  ];
  const caption = `${count(size)} of the documents (${percent(share)}). Typical ones are quoted.`;
  return panel(headingOf(topic), caption, keyList(facts) + quotes.join(""));
}

function groupsPanel({ field, groups }: Breakdown, all: readonly Topic[]): string {
  const shown = groups.slice(0, MAX_GROUPS);
  const rows = shown.map(({ value, documents, unassigned, shares, intervals }) => [
    value,
    count(documents + unassigned),
    count(unassigned),
    ...all.map(
      ({ id }) =>
        `${percent(shares[id - 1])} (${intervals[id - 1].map((end) => (100 * end).toFixed(0)).join("–")})`,
    ),
  ]);
  const cut =
    shown.length < groups.length
      ? ` Only the first ${MAX_GROUPS} of ${count(groups.length)} groups are shown.`
      : "";
  const caption = `A topic's column has its share of those documents of a group that have a topic, and the 95% interval of that share.${cut}`;
  return panel(
    `By ${field}`,
    caption,
    table([field, "Documents", "No topic", ...all.map(headingOf)], rows),
    true,
  );
}

function methodPanel({ reader }: Snapshot, { kept, topics: all, by }: TopicsResult): string {
  const { settings, analysis, model } = reader.state;
  const entries = [
    [
      "Text",
      `The words were stemmed and stop words left out (language: ${analysis.language}). The model has ${count(model.terms)} terms, with ${settings.weighting} weighting.`,
    ],
    [
      "Topics",
      "The leading singular vectors of the document–term matrix were rotated by varimax, and refined by non-negative matrix factorisation. A mixture of multinomials gave each document its strongest topic. A short text that is repeated counted once in that fit.",
    ],
    kept && [
      "Kept topics",
      "The topics were then stored, and may have been named, merged, split or added to since. Later documents were assigned by a multinomial naive Bayes classifier. Only such an edit moves a document.",
    ],
    ["Coverage", "This is the share of a topic's documents that hold one of its first five words."],
    [
      "Coherence",
      "This is the mean normalised pointwise mutual information of a topic's first ten words. It is 0 if they meet by chance, and 1 if they always go together.",
    ],
    all[0]?.stability !== undefined && [
      "Stability",
      "This is the mean Jaccard similarity of a topic with the most alike one in fits to ten random halves of the documents. Above 0.75 is firm, and under 0.5 is not.",
    ],
    by && ["Intervals", "These are Wilson's score intervals. They take the topics as given."],
  ];
  return panel(
    "Method",
    `The topics were found by latent semantic analysis, with Latent ${packageVersion()}. This page was written on ${new Date().toISOString().slice(0, 10)}.`,
    keyList(entries.filter((entry) => Array.isArray(entry))),
    true,
  );
}

function reportOn(snapshot: Snapshot, result: TopicsResult, { where }: TopicOptions): string {
  const { topics: all, unassigned = 0, repeated, by, warnings } = result;
  const keys = snapshot.wholeDocuments.keys();
  const passes = filterOf(snapshot, where);
  const conditions = [where ?? []].flat().map((one) => (typeof one === "string" ? one : JSON.stringify(one)));
  const examples = repeated?.map(({ text, documents }) => `“${text}” (${count(documents)})`).join(", ");
  const summary = [
    passes
      ? `This covers ${count(keys.filter(passes).length)} of ${count(keys.length)} documents: those with ${conditions.join(" and ")}.`
      : `This covers ${count(keys.length)} documents.`,
    ...(unassigned > 0
      ? [`No topic fits ${count(unassigned)} of them${examples ? `, such as ${examples}` : ""}.`]
      : []),
  ];
  return page("Topics", summary, warnings.map(withoutAdvice), [
    all.length > 0 && overview(all),
    by && groupsPanel(by, all),
    ...all.map(topicPanel),
    methodPanel(snapshot, result),
  ]);
}

export async function reportTopics(
  { read, inputs, signal }: Source,
  path: string,
  options: TopicOptions,
): Promise<TopicsResult> {
  rejectOptions(options, ["raw"], `cannot go into a ${mention("report")}`);
  await guardOutput(["report", ".html"], path, inputs);
  const [result, html] = read((snapshot) => {
    const found = topics(snapshot, options);
    return [found, reportOn(snapshot, found, options)] as const;
  });
  await writeChunks(path, [html], signal);
  return result;
}
