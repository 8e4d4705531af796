import { percent } from "../../tables/reports/format.js";
import type { Breakdown } from "../../topics/breakdown.js";
import type { GroupTerms } from "../../topics/keyness.js";
import type { WeightedTerm } from "../../topics/labels.js";
import type { Topic, TopicComparison, TopicShares, TopicsResult } from "../../topics/types.js";
import { clipped, counted, withThousands, inline, lineWidth, paint, wrap } from "../output.js";

const INDENT = " ".repeat(12);
const SPARKS = " ▁▂▃▄▅▆▇█";
const MAX_GROUPS = 80;
const FEW_GROUPS = 8;

const words = (terms: readonly Pick<WeightedTerm, "term">[]): string =>
  inline(terms.map(({ term }) => term).join(", "));
const wholePercent = (share: number): string => (100 * share).toFixed(0);

function layOutTopic({
  id,
  name,
  mixed,
  share,
  size,
  coverage = 0,
  coherence = 0,
  stability,
  terms,
  opposite,
  documents,
}: Topic): string {
  const head = `${String(id).padStart(2)}. ${percent(share).padStart(6)}  `;
  const label = wrap(`${opposite ? "+ " : ""}${size === 0 ? "(no documents)" : words(terms)}`, INDENT);
  const lines =
    name === undefined
      ? [head + paint("bold", label.trimStart())]
      : [head + paint("bold", inline(name)), label];
  if (opposite?.length) lines.push(wrap(`- ${words(opposite)}`, INDENT));
  const stable = stability === undefined ? "" : `, stability ${stability.toFixed(2)}`;
  if (size !== undefined)
    lines.push(
      `${INDENT}${counted(size, "document")}, coverage ${wholePercent(coverage)}%, coherence ${coherence.toFixed(2)}${stable}`,
    );
  if (mixed)
    lines.push(
      wrap(inline(`It mixes subjects: ${mixed.map((subject) => subject.join(", ")).join(" / ")}`), INDENT),
    );
  const textWidth = lineWidth() - INDENT.length;
  for (const { id, title, excerpt } of documents) {
    const source = inline(`${id}  ${title}`).trim();
    const text = inline(excerpt);
    const rows =
      title === "" && source.length < textWidth / 2 ? [`${source}  ${text}`] : [source, `  ${text}`];
    for (const line of rows)
      if (line.trim() !== "") lines.push(INDENT + paint("dim", clipped(line, textWidth)));
  }
  return lines.join("\n");
}

/**
 * Chooses which groups (the documents that share a field's value) to print. Returns them, their names padded
 * to one width, and a line that counts the rest. Groups of one document are omitted, unless `keepsSingles` is
 * true or there are at most `FEW_GROUPS` groups.
 */
function shownGroups<Group extends { value: string; documents: number }>(
  groups: readonly Group[],
  keepsSingles: boolean,
): { shown: Group[]; names: string[]; rest: string[] } {
  const several = groups.filter(({ documents }) => documents > 1);
  const shown = (keepsSingles || groups.length <= FEW_GROUPS ? groups : several).slice(0, MAX_GROUPS);
  const names = shown.map(({ value }) => inline(value).slice(0, 32));
  const width = Math.max(0, ...names.map((name) => name.length));
  const singles = shown.length === several.length && !keepsSingles ? " of one document each" : "";
  const rest =
    groups.length > shown.length
      ? [`… and ${counted(groups.length - shown.length, "more value")}${singles}; --json has them all.`]
      : [];
  return { shown, names: names.map((name) => name.padEnd(width)), rest };
}

/**
 * Formats the main topics for each value of a field. If the values are ordered, also draws a sparkline of
 * each topic's share across them.
 */
function layOutBreakdown({ field, groups, ordered }: Breakdown, topics: readonly Topic[]): string {
  const { shown, names, rest } = shownGroups(groups, ordered);
  const name = (topic: Topic): string =>
    clipped(`${topic.id} ${inline(topic.name ?? topic.terms[0]?.term ?? "")}`, 18).padEnd(18);
  const hasUnassigned = shown.some(({ unassigned }) => unassigned > 0);
  const lines = shown.map(({ documents, unassigned, shares, intervals }, i) => {
    const main = topics
      .filter(({ id }) => shares[id - 1] > 0 || topics.length === 1)
      .sort((a, b) => shares[b.id - 1] - shares[a.id - 1])
      .slice(0, 3);
    const parts = main.map((topic) => {
      const range = `(${intervals[topic.id - 1].map(wholePercent).join("–")})`;
      return `${wholePercent(shares[topic.id - 1]).padStart(3)}% ${range.padEnd(8)} ${name(topic)}`;
    });
    const others = hasUnassigned ? `${unassigned > 0 ? `+${unassigned}` : ""} `.padStart(7) : "";
    return `${names[i]}  ${String(documents).padStart(6)}${others}  ${parts.join(" ")}`.trimEnd();
  });
  lines.push(...rest);
  const scale = groups.filter(({ offScale }) => !offScale);
  if (ordered && scale.length > 2 && rest.length === 0) {
    lines.push("", paint("bold", `From ${names[0].trim()} to ${names[scale.length - 1].trim()}`));
    for (const topic of topics) {
      const trend = scale.map(({ shares }) => shares[topic.id - 1]);
      const peak = Math.max(...trend) || 1;
      lines.push(`${name(topic)} ${trend.map((share) => SPARKS[Math.ceil((8 * share) / peak)]).join("")}`);
    }
  }
  return [
    paint(
      "bold",
      `By ${inline(field)}: documents${hasUnassigned ? " (+ those with no topic)" : ""}, and their main topics with 95% intervals`,
    ),
    ...lines,
  ].join("\n");
}

export function layOutTopics({ topics, kept, unassigned, repeated, by, assignments }: TopicsResult): string {
  const parts = topics.map(layOutTopic);
  if (kept) parts.unshift(paint("dim", "These topics are kept in the index."));
  const examples = repeated
    ?.map(({ text, documents }) => `"${inline(text)}" (${withThousands(documents)})`)
    .join(", ");
  if (unassigned)
    parts.push(
      wrap(`No topic fits ${counted(unassigned, "document")}${examples ? `, such as ${examples}` : ""}.`, ""),
    );
  if (by && topics.length > 0) parts.push(layOutBreakdown(by, topics));
  if (assignments)
    parts.push(assignments.map(({ id, topic }) => `${topic ?? "-"}\t${inline(id)}`).join("\n"));
  return parts.join("\n\n");
}

/** The minimum share of a text that a topic needs to be printed by `topics --of`. */
const MIN_SHARE = 0.01;

export function layOutShares({ topics: shares }: TopicShares, topics: readonly Topic[]): string {
  const lines = shares
    .filter(({ share }) => share >= MIN_SHARE)
    .map(({ id, name, share }) => {
      const label =
        name === undefined
          ? words(topics.find((topic) => topic.id === id)?.terms.slice(0, 5) ?? [])
          : inline(name);
      return `${String(id).padStart(2)}. ${percent(share).padStart(6)}  ${label}`;
    });
  return lines.join("\n");
}

export function layOutComparison({ counts }: TopicComparison): string {
  const line = (cells: readonly string[]): string =>
    cells
      .map((cell) => cell.padStart(11))
      .join("")
      .slice(5);
  const rows = counts.map(({ count, coherence, coverage, stability }) =>
    line([String(count), coherence.toFixed(2), `${wholePercent(coverage)}%`, stability.toFixed(2)]),
  );
  if (rows.length === 0) return "";
  return [paint("bold", line(["Topics", "Coherence", "Coverage", "Stability"])), ...rows].join("\n");
}

export function layOutGroupTerms({ groups }: GroupTerms): string {
  const { shown, names, rest } = shownGroups(groups, false);
  const blocks = shown.map(({ documents, terms }, i) =>
    [
      paint("bold", `${names[i].trim()} (${withThousands(documents)})`),
      ...terms.map(
        ({ term, score, share, elsewhere }) =>
          `${score.toFixed(1).padStart(9)}  ${inline(term).padEnd(20)} in ${percent(share)}, against ${percent(elsewhere)} elsewhere`,
      ),
      ...(terms.length === 0 ? ["  No word sets it apart."] : []),
    ].join("\n"),
  );
  return [paint("dim", "G², the word, and the documents that hold it"), ...blocks, ...rest].join("\n\n");
}
