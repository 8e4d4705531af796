import type { IndexInfo } from "../../model/info.js";
import type { SourceChanges } from "../../sync/survey.js";
import { percent } from "../../tables/reports/format.js";
import { counted, withThousands, inline, lineWidth, paint } from "../output.js";

const WIDTH = 64;
const HEIGHT = 6;
const EIGHTHS = " ▁▂▃▄▅▆▇█";
const MARGIN = 9;
const MAX_SOURCES = 10;
const WORD_VECTORS: Record<IndexInfo["wordVectors"], string> = {
  english: "the package's English word vectors",
  own: "word vectors of its own",
  none: "no word vectors",
};

/**
 * Draws a text bar chart of one value for each latent dimension, with the elbow of the singular values marked
 * below its axis. The bars start from zero. If they do not all fit, the dimensions are sampled evenly.
 */
function chart(
  title: string,
  values: readonly number[],
  elbow: number,
  format: (value: number) => string,
): string {
  const maxWidth = Math.max(8, Math.min(WIDTH, lineWidth() - MARGIN - 6));
  const repeat = Math.max(1, Math.min(4, Math.floor(maxWidth / values.length)));
  const width = Math.min(maxWidth, values.length * repeat);
  const bars = Array.from({ length: width }, (_, x) => values[Math.floor((x * values.length) / width)]);
  const top = Math.max(...values);
  const lines = Array.from({ length: HEIGHT }, (_, y) => {
    const cells = bars.map(
      (value) =>
        EIGHTHS[Math.max(0, Math.min(8, Math.ceil(8 * ((HEIGHT * value) / top - (HEIGHT - 1 - y)))))],
    );
    return `${(y === 0 ? format(top) : "").padStart(MARGIN - 2)} │${cells.join("")}`.trimEnd();
  });
  const mark = Math.floor(((elbow - 0.5) * width) / values.length);
  const axis = `${"0".padStart(MARGIN - 2)} └${"─".repeat(mark)}┬${"─".repeat(width - mark - 1)} ${values.length}`;
  return [paint("bold", title), ...lines, axis, `${" ".repeat(MARGIN + mark)}elbow at ${elbow}`].join("\n");
}

function describeChanges({ added, changed, removed }: SourceChanges): string {
  const kinds = Object.entries({ new: added, changed, gone: removed }).filter(
    ([, files]) => files.length > 0,
  );
  const counts = kinds.map(
    ([kind, files]) =>
      `${withThousands(files.length)} ${kind} (${inline(files[0])}${files.length > 1 ? ", …" : ""})`,
  );
  return `the sources have changed: ${counts.join(", ")}. Run "latent index"${removed.length > 0 ? ", with --prune if it keeps what has gone" : ""}.`;
}

export function layOutKnowledge({ wordVectors, synonyms }: IndexInfo): string {
  return `${WORD_VECTORS[wordVectors]}, and ${counted(synonyms, "rule")} for synonyms`;
}

export function layOutInfo(info: IndexInfo & { readonly changes?: SourceChanges }): string {
  const { settings, convergence, staleness, singularValues, energy, sources, borrowed } = info;
  let sum = 0;
  const cumulative = energy.map((share) => (sum += share));
  const more = sources.length > MAX_SOURCES ? `, and ${sources.length - MAX_SOURCES} more` : "";
  const searched = Object.entries(settings.searchFields).map(([name, weight]) => `${name}:${weight}`);
  const facts: [string, string | false | null | undefined][] = [
    ["Documents", `${counted(info.documents, "document")} in ${counted(info.passages, "passage")}`],
    [
      "Model",
      borrowed &&
        `${info.documents > 0 ? "borrowed from" : "this file is a model by itself, from"} a fit of ${counted(borrowed.passages, "passage")}, whose spectrum is shown`,
    ],
    ["Terms", `${counted(info.terms, "term")} in the model, of ${counted(info.vocabulary, "term")} in all`],
    ["Dimensions", `${info.dimensions}, with ${percent(sum)} of the energy`],
    ["Language", info.language + (settings.language === "auto" ? " (detected)" : "")],
    [
      "Settings",
      `${settings.weighting} weights, min-df ${settings.minFrequency}, ${counted(settings.stopWords.length, "own stop word")}, ${counted(settings.keepWords.length, "kept word")}, seed ${settings.seed}`,
    ],
    ["Searched", searched.length > 0 && inline(`the text, and ${searched.join(", ")}`)],
    ["Topics", info.keptTopics && `${info.keptTopics.length} kept`],
    ["Meanings", layOutKnowledge(info)],
    [
      "Solver",
      convergence &&
        `${convergence.method}, ${convergence.precision} precision, ${counted(convergence.steps, "step")}, worst residual ${convergence.worstResidual.toExponential(1)}`,
    ],
    [
      "Staleness",
      !borrowed &&
        (staleness.passages === 0
          ? "none: the model has seen every passage"
          : `${counted(staleness.passages, "passage")} added or removed since the fit (${percent(staleness.share)}); it is refitted past ${(100 * staleness.refitAt).toFixed(0)}%`),
    ],
    ["Sources", sources.length > 0 && inline(sources.slice(0, MAX_SOURCES).join(", ")) + more],
    [
      "Changes",
      sources.some((source) => source !== "-") &&
        (info.changes ? describeChanges(info.changes) : "none: the index matches its sources"),
    ],
  ];
  const table = facts
    .flatMap(([name, value]) => (value ? [`${paint("dim", name.padEnd(11))}${value}`] : []))
    .join("\n");
  if (singularValues.length === 0) return table;
  const scree = chart("Singular values", singularValues, info.elbow, (value) => value.toPrecision(3));
  return [table, scree, chart("Cumulative energy", cumulative, info.elbow, percent)].join("\n\n");
}
