// The jobs that only read an index, but can take seconds, and so normally run on a worker thread.
import type { NarrowOptions } from "../corpus/options.js";
import type { Source } from "../corpus/snapshot.js";
import type { Compared, CompareOptions } from "../export/comparison.js";
import type { Exportable, ExportOptions, ExportReport } from "../export/export.js";
import type { ClassifyOptions, ScoreOptions } from "../export/predictions.js";
import type { CheckReport } from "../model/info.js";
import { spaceOf } from "../model/space.js";
import { duplicateGroups, related, type RelatedOptions } from "../neighbours/related.js";
import { evaluate, type Judgements } from "../search/evaluate.js";
import type { SiteOptions } from "../site/writer/site.js";
import type { Query } from "../sources/queries.js";
import { check } from "../store/check.js";
import { type Survey, surveySources } from "../sync/survey.js";
import type { FitOptions } from "../topics/documents.js";
import { groupTerms } from "../topics/keyness.js";
import type { MapOptions } from "../topics/map/map.js";
import { compareTopics, topics, topicShares } from "../topics/topics.js";
import type { TopicOptions } from "../topics/types.js";
import type { JobContext, WithImage } from "./context.js";

function sourceOf({ index, signal }: JobContext): Source {
  const inputs = index.read((_, stored) => (stored ? [index.path, ...stored.sourceFiles()] : []));
  return { read: (job) => index.read(job), inputs, signal };
}

function survey({ index }: JobContext): Survey {
  const listings = index.read((_, stored) => stored?.listings() ?? { sources: [], files: [] });
  return surveySources({ path: index.path, ...listings });
}

export const READS = {
  /** Makes this thread read from a serialised copy of an in-memory index. */
  adopt: ({ index }: JobContext, { image }: Required<WithImage>) => index.session.adopt(image),

  async topics(context: JobContext, { report, ...given }: TopicOptions) {
    const options = { ...given, onProgress: context.onProgress };
    if (report === undefined) return context.index.read((snapshot) => topics(snapshot, options));
    return (await import("../export/topic-report.js")).reportTopics(sourceOf(context), report, options);
  },

  compareTopics: (
    { index, onProgress }: JobContext,
    counts: readonly number[],
    options: Omit<FitOptions, "count">,
  ) => index.read((snapshot) => compareTopics(snapshot, counts, { ...options, onProgress })),

  topicShares: (
    { index, onProgress }: JobContext,
    of: string | { readonly text: string },
    options: FitOptions,
  ) => index.read((snapshot) => topicShares(snapshot, of, { ...options, onProgress })),

  async map({ index, onProgress }: JobContext, options: MapOptions) {
    const { documentMap } = await import("../topics/map/map.js");
    return index.read((snapshot) => documentMap(snapshot, { ...options, onProgress }));
  },

  related: ({ index, onProgress }: JobContext, options: RelatedOptions) =>
    index.read((snapshot) => related(snapshot, { ...options, onProgress })),

  duplicates: ({ index, onProgress }: JobContext, options: Omit<RelatedOptions, "limit">) =>
    index.read((snapshot) => duplicateGroups(snapshot, { ...options, onProgress })),

  termsBy: ({ index }: JobContext, field: string, options: NarrowOptions) =>
    index.read((snapshot) => groupTerms(snapshot, field, options)),

  evaluate: ({ index, onProgress }: JobContext, queries: readonly Query[], judgements: Judgements) =>
    index.read((snapshot) => evaluate(snapshot, queries, judgements, { onProgress })),

  survey: (context: JobContext): Omit<Survey, "pathOf"> => {
    const { added, changed, removed, sources, files, differences, folders } = survey(context);
    return { added, changed, removed, sources, files, differences, folders };
  },

  check({ index }: JobContext): CheckReport {
    index.session.forget();
    return index.read(({ reader: { state } }, stored) => {
      if (stored) check(stored);
      return { ok: true, documents: state.documents, passages: state.liveRows };
    });
  },

  async classify(context: JobContext, field: string, options: ClassifyOptions) {
    const { classifyTo } = await import("../export/predictions.js");
    return classifyTo(sourceOf(context), field, { ...options, onProgress: context.onProgress });
  },

  async score(context: JobContext, field: string, options: ScoreOptions) {
    const { scoreTo } = await import("../export/predictions.js");
    return scoreTo(sourceOf(context), field, { ...options, onProgress: context.onProgress });
  },

  async compare(context: JobContext, compared: Compared, options: CompareOptions) {
    const { compareTo } = await import("../export/comparison.js");
    return compareTo(sourceOf(context), compared, { ...options, onProgress: context.onProgress });
  },

  async export(context: JobContext, what: Exportable, path: string, options: ExportOptions) {
    const { exportTo } = await import("../export/export.js");
    return exportTo(sourceOf(context), what, path, { ...options, onProgress: context.onProgress });
  },

  async exportModel({ index, signal }: JobContext, path: string): Promise<ExportReport> {
    const space = index.read(({ reader }) => spaceOf(reader));
    await (await import("../sync/model-file.js")).saveModel(space, path, signal);
    return { rows: space.terms.length, columns: space.fit.singularValues.length, files: [path] };
  },

  async exportSite(context: JobContext, folder: string, options: SiteOptions) {
    const { exportSite } = await import("../site/writer/site.js");
    const source = { ...sourceOf(context), survey: () => Promise.resolve(survey(context)) };
    return exportSite(source, folder, { ...options, onProgress: context.onProgress });
  },
};
