import { resolve } from "node:path";
import type { Comparison } from "./compare/compare.js";
import { type FieldValue, fieldValues, type ValueOptions } from "./corpus/field-values.js";
import { fieldNames } from "./corpus/fields.js";
import { type IndexedDocument, show, type ShowOptions } from "./corpus/hits/places.js";
import { type DocumentList, list, type ListOptions } from "./corpus/list.js";
import type { NarrowOptions, NeighbourOptions } from "./corpus/options.js";
import type { Snapshot } from "./corpus/snapshot.js";
import type { Ranked } from "./corpus/top-k.js";
import { invalidOption, LatentError } from "./errors.js";
import type { Compared, CompareOptions } from "./export/comparison.js";
import type { Exportable, ExportOptions, ExportReport } from "./export/export.js";
import type { ClassifyOptions, ScoreOptions } from "./export/predictions.js";
import { type HandleOptions, IndexHandle } from "./jobs/handle.js";
import { JobThread } from "./jobs/job-thread.js";
import { LongReader } from "./jobs/reader.js";
import type { READS } from "./jobs/reads.js";
import type { Arguments, Result } from "./jobs/run.js";
import { WriteQueue } from "./jobs/write-queue.js";
import type { Writer } from "./jobs/writer.js";
import { type CheckReport, type IndexInfo, info } from "./model/info.js";
import type { Metadata } from "./model/reader.js";
import { SETTING_OPTIONS } from "./model/settings.js";
import type { DuplicateGroups, RelatedOptions, RelatedResult } from "./neighbours/related.js";
import {
  type SimilarOptions,
  type SimilarResult,
  similarToIds,
  similarToText,
} from "./neighbours/similar.js";
import {
  type KeyTerms,
  keyTerms,
  nearestTerms,
  project,
  type Projection,
  type TermsResult,
} from "./neighbours/terms.js";
import { checkOptions, JOB_OPTIONS, optionNames } from "./options.js";
import type { Classification } from "./predict/classify.js";
import type { Scoring } from "./predict/score.js";
import type { JobOptions } from "./progress.js";
import type { Evaluation, Judgements } from "./search/evaluate.js";
import { rankIds, type RankOptions, search, type SearchOptions, type SearchResult } from "./search/search.js";
import type { SiteOptions } from "./site/writer/site.js";
import type { SiteReport } from "./site/writer/publish.js";
import type { Query } from "./sources/queries.js";
import { IN_MEMORY } from "./store/connection.js";
import { FORMAT_VERSION } from "./store/schema.js";
import type { StoredIndex } from "./store/stored-index.js";
import { asGiven, checkUpdate, type DocumentUpdate, type NewDocuments } from "./sync/add.js";
import type { Removal } from "./sync/remove.js";
import type { WriteReport } from "./sync/settle.js";
import type { SourceChanges } from "./sync/survey.js";
import type { SyncOptions, SyncReport } from "./sync/sync.js";
import type { WatchOptions } from "./sync/watch.js";
import type { BorrowOptions, WriteOptions } from "./sync/write.js";
import type { FitOptions } from "./topics/documents.js";
import type { TopicEdit, TopicEditReport } from "./topics/editing.js";
import type { GroupTerms } from "./topics/keyness.js";
import type { DocumentMap, MapOptions } from "./topics/map/map.js";
import type { TopicComparison, TopicOptions, TopicShares, TopicsResult } from "./topics/types.js";

export interface OpenOptions extends HandleOptions, Pick<JobOptions, "signal"> {
  /**
   * With false, long calls run on the calling thread, and a refit is part of the write that makes it due. That suits a script
   * which has nothing else to do meanwhile.
   */
  readonly background?: boolean;
  /** Called before an index of an earlier format is upgraded, which takes as long as a refit. */
  readonly onUpgrade?: () => void;
}

/** What every asynchronous call takes. */
type Links = Pick<JobOptions, "signal" | "onProgress">;

const LINKS = optionNames("signal", "onProgress");
const WRITE_OPTIONS = { ...JOB_OPTIONS, ...SETTING_OPTIONS, ...optionNames("wordVectors", "synonyms") };
const ADD_OPTIONS = { ...WRITE_OPTIONS, ...optionNames("model") };
const SYNC_OPTIONS = {
  ...ADD_OPTIONS,
  ...optionNames("id", "title", "text", "sheet", "encoding", "prefix", "exclude", "format", "prune"),
};
const TOPIC_EDITS = optionNames("keep", "forget", "merge", "split", "add", "name", "count", "where");

/** The options of a long read that can pass to another thread. */
const plain = <Options extends Links>(options: Options): Options => ({
  ...options,
  signal: undefined,
  onProgress: undefined,
});

/**
 * An index in an SQLite file, or in memory. Quick reads are synchronous, and see the latest commit, also another
 * process's. Whatever can take seconds is asynchronous, takes a `signal`, and runs on another thread. Writes take turns, and are
 * whole or not at all. `Fields` is the type of the documents' metadata, which is taken on trust.
 */
export class LatentIndex<Fields extends object = Metadata> {
  /** Absolute, or ":memory:". */
  readonly path: string;
  readonly #index: IndexHandle;
  readonly #reader: LongReader;
  readonly #writes: WriteQueue;
  readonly #closing: AbortController = new AbortController();

  private constructor(path: string, options: OpenOptions) {
    this.path = path === IN_MEMORY ? path : resolve(path);
    this.#index = new IndexHandle(this.path, options);
    const isInBackground = options.background !== false;
    this.#reader = new LongReader(this.#index, isInBackground);
    this.#writes = new WriteQueue(this.#index, isInBackground);
  }

  static async open<Fields extends object = Metadata>(
    path: string,
    options: OpenOptions = {},
  ): Promise<LatentIndex<Fields>> {
    if (typeof path !== "string" || path === "") {
      throw invalidOption(`An index needs the path of a file, or "${IN_MEMORY}".`);
    }
    const index = new LatentIndex<Fields>(
      path,
      checkOptions(options, optionNames("create", "threads", "background", "signal", "onUpgrade")),
    );
    try {
      if (index.#index.session.isOutdated()) {
        options.onUpgrade?.();
        await index.#upgrade(options.signal);
      }
      index.#read(() => undefined);
    } catch (error) {
      await index.close();
      throw error;
    }
    return index;
  }

  /** Adds documents, or replaces those that were added with the same ids. It never removes any. */
  async add(
    documents: NewDocuments<Fields>,
    options: WriteOptions & BorrowOptions = {},
  ): Promise<WriteReport> {
    const checked = checkOptions(options, ADD_OPTIONS);
    const given = asGiven(documents);
    return this.#write(checked, (writer) => writer.add(given, checked));
  }

  /** Changes some metadata, the title or the text of a document that was added, and keeps the rest. */
  async update(id: string, update: DocumentUpdate<Fields>, options: JobOptions = {}): Promise<WriteReport> {
    const checked = checkOptions(options, JOB_OPTIONS);
    const change = { kind: "update", id: String(id), update: checkUpdate(update) } as const;
    return this.#write(checked, (writer) => writer.write(change, checked));
  }

  /** Removes documents by id, or all that came from some sources, and erases their text from the file. */
  async remove(what: string | readonly string[] | Removal, options: WriteOptions = {}): Promise<WriteReport> {
    const removal =
      typeof what === "string" || Array.isArray(what)
        ? { ids: [what].flat() as string[] }
        : checkOptions(what as Removal, optionNames("ids", "sources"));
    const checked = checkOptions(options, WRITE_OPTIONS);
    return this.#write(checked, (writer) => writer.write({ ...removal, kind: "remove" }, checked));
  }

  /** Adds, updates and removes documents until those of these files, folders and globs are as on disk. By default, of all stored ones. */
  async sync(
    inputs?: string | readonly string[],
    options: WriteOptions & BorrowOptions & SyncOptions = {},
  ): Promise<SyncReport> {
    const checked = checkOptions(options, SYNC_OPTIONS);
    const change = { kind: "sync", inputs: inputs === undefined ? undefined : [inputs].flat() } as const;
    return this.#write(checked, (writer) => writer.write(change, checked)) as Promise<SyncReport>;
  }

  /** The files of the stored sources that a sync would find to be new, changed or gone. */
  async changes(options: Links = {}): Promise<SourceChanges> {
    const { added, changed, removed } = await this.#run("survey", [], checkOptions(options, LINKS));
    return { added, changed, removed };
  }

  /** Syncs the stored sources whenever they differ from the index. It resolves once its signal is aborted or the index is closed. */
  async watch(options: WatchOptions = {}): Promise<void> {
    const { watchSources } = await import("./sync/watch.js");
    const index = {
      path: this.path,
      closing: this.#closing.signal,
      survey: () => this.#run("survey", [], {}),
      sync: this.sync.bind(this),
    };
    return watchSources(index, options);
  }

  /** Fits the model again from the stored text, with any new settings. That leaves a borrowed space. */
  async refit(options: WriteOptions = {}): Promise<WriteReport> {
    const checked = checkOptions(options, WRITE_OPTIONS);
    return this.#write(checked, (writer) => writer.write({ kind: "refit" }, checked));
  }

  /** Resolves when every write has ended, and any refit in the background. It rejects if that has failed. */
  async idle(options: Pick<Links, "signal"> = {}): Promise<void> {
    await this.#writes.idle(checkOptions(options, optionNames("signal")).signal);
  }

  search(query: string, options: SearchOptions<Fields> = {}): SearchResult<Fields> {
    return this.#read((snapshot) => search(snapshot, query, options)) as SearchResult<Fields>;
  }

  /** The documents that meet some conditions, with no query. */
  list(options: ListOptions<Fields> = {}): DocumentList<Fields> {
    return this.#read((snapshot) => list(snapshot, options)) as DocumentList<Fields>;
  }

  /** Whether a document has this very id. */
  has(id: string): boolean {
    return this.#read(({ reader }) => reader.findDocument(String(id)) !== undefined);
  }

  /** Like `search`, but with ids and scores only, and with the query taken as plain text. */
  rank(query: string, options: RankOptions<Fields> = {}): Ranked[] {
    return this.#read((snapshot) => rankIds(snapshot, query, options));
  }

  /** The documents most like these, which are left out, or most like a text. */
  similar(
    like: string | readonly string[] | { readonly text: string },
    options: SimilarOptions = {},
  ): SimilarResult<Fields> {
    return this.#read((snapshot) =>
      typeof like === "object" && "text" in like
        ? similarToText(snapshot, checkOptions(like, optionNames("text")).text, options)
        : similarToIds(snapshot, [like].flat(), options),
    ) as SimilarResult<Fields>;
  }

  /** The neighbours of every document. */
  async related(options: RelatedOptions & Links = {}): Promise<RelatedResult> {
    const result = await this.#run("related", [plain(options)], options);
    // An object that comes from another thread has a prototype again.
    Object.setPrototypeOf(result.related, null);
    return result;
  }

  /** Each set of near-duplicates once. */
  async duplicates(options: Omit<RelatedOptions, "limit"> & Links = {}): Promise<DuplicateGroups> {
    const result = await this.#run("duplicates", [plain(options)], options);
    Object.setPrototypeOf(result.titles, null);
    return result;
  }

  /** Labels the documents that lack a field, from those that have it. */
  async classify(field: string, options: ClassifyOptions & Links = {}): Promise<Classification> {
    return this.#run("classify", [field, plain(options)], options);
  }

  /** Predicts a number for the documents that lack a field, from those that have it. */
  async score(field: string, options: ScoreOptions & Links = {}): Promise<Scoring> {
    return this.#run("score", [field, plain(options)], options);
  }

  /** Says how alike words, texts or documents are, pair by pair. */
  async compare(compared: Compared, options: CompareOptions & Links = {}): Promise<Comparison> {
    return this.#run("compare", [compared, plain(options)], options);
  }

  /** The words that set apart the documents with each value of a field. */
  async termsBy(field: string, options: NarrowOptions & Links = {}): Promise<GroupTerms> {
    return this.#run("termsBy", [field, plain(options)], options);
  }

  /** The terms nearest to these words. */
  terms(words: string | readonly string[], options: NeighbourOptions = {}): TermsResult {
    return this.#read((snapshot) => nearestTerms(snapshot, [words].flat().join(" "), options));
  }

  /** The key terms of a document. */
  termsOf(id: string, options: NeighbourOptions = {}): KeyTerms {
    return this.#read((snapshot) => keyTerms(snapshot, id, options));
  }

  /** A text's coordinates in the latent space. */
  project(text: string): Projection {
    return this.#read((snapshot) => project(snapshot, text));
  }

  /** A document, or one passage of it. */
  show(id: string, options: ShowOptions = {}): IndexedDocument<Fields> {
    return this.#read((snapshot) => show(snapshot, id, options)) as IndexedDocument<Fields>;
  }

  async topics(options: TopicOptions & Links = {}): Promise<TopicsResult> {
    return this.#run("topics", [plain(options)], options);
  }

  /** How coherent and how stable the topics are, for each of these numbers of them. */
  async compareTopics(
    counts: readonly number[],
    options: Omit<FitOptions, "count"> & Links = {},
  ): Promise<TopicComparison> {
    return this.#run("compareTopics", [counts, plain(options)], options);
  }

  /** How much of a document, or of any text, belongs to each topic. */
  async topicShares(
    of: string | { readonly text: string },
    options: FitOptions & Links = {},
  ): Promise<TopicShares> {
    return this.#run("topicShares", [of, plain(options)], options);
  }

  /** Stores topics in the index, so that they last; or names, merges, splits or forgets the stored ones. */
  async editTopics(edit: TopicEdit, options: JobOptions = {}): Promise<TopicEditReport> {
    const checked = checkOptions(options, JOB_OPTIONS);
    const change = { kind: "topics", edit: { ...checkOptions(edit, TOPIC_EDITS) } } as const;
    const report = await this.#write(checked, (writer) => writer.write(change, checked));
    const { topics, warnings } = report as WriteReport & TopicEditReport;
    return { topics, warnings };
  }

  /** The documents as points in a plane: each near its neighbours, and with its topic. */
  async map(options: MapOptions & Links = {}): Promise<DocumentMap> {
    return this.#run("map", [plain(options)], options);
  }

  /** A number that rises when the index may have changed. It is this object's own, and is not stored. */
  revision(): number {
    this.#ensureOpen();
    return this.#index.revision();
  }

  /** The names that `where` and `by` can use. */
  fields(): string[] {
    return [...this.#read(fieldNames)];
  }

  /** The commonest values of a field. */
  values(field: string, options: ValueOptions = {}): FieldValue[] {
    return this.#read((snapshot) => fieldValues(snapshot, field, options));
  }

  /** Scores the three modes on judged queries. */
  async evaluate(
    queries: readonly Query[],
    judgements: Judgements,
    options: Links = {},
  ): Promise<Evaluation> {
    return this.#run("evaluate", [queries, judgements], checkOptions(options, LINKS));
  }

  /** Writes the matrix, the vectors or the documents' topics to a file, whose extension names the format. */
  async export(what: Exportable, path: string, options: ExportOptions & Links = {}): Promise<ExportReport> {
    return this.#run("export", [what, path, plain(options)], options);
  }

  /** Writes the fitted space as an index of its own, with nothing of any document. Others can then borrow it. */
  async exportModel(path: string, options: Links = {}): Promise<ExportReport> {
    return this.#run("exportModel", [path], checkOptions(options, LINKS));
  }

  /** Writes the files by which a static site searches these documents, with no server. */
  async exportSite(folder: string, options: SiteOptions & Links = {}): Promise<SiteReport> {
    return this.#run("exportSite", [folder, plain(options)], options);
  }

  info(): IndexInfo {
    return this.#read(({ reader }, stored) => ({
      ...info(reader.state),
      ...(stored?.origins() ?? { sources: [], formatVersion: FORMAT_VERSION }),
    }));
  }

  /** Whether it is a model by itself: a fitted space with no documents. */
  isModel(): boolean {
    return this.#read(({ reader: { state } }) => state.model.isBorrowed === true && state.documents === 0);
  }

  /** Verifies the whole file. Rejects with INDEX_DAMAGED if anything is wrong. */
  async check(options: Links = {}): Promise<CheckReport> {
    return this.#run("check", [], checkOptions(options, LINKS));
  }

  /** Takes no further call. It resolves when the writes that have been asked for have ended, and a file's refit in the background. */
  async close(): Promise<void> {
    this.#closing.abort();
    this.#reader.close();
    if (this.path !== IN_MEMORY) this.#index.session.close();
    await this.#writes.close({ keepsRefit: this.path !== IN_MEMORY });
    this.#index.session.close();
  }

  async #upgrade(signal: AbortSignal | undefined): Promise<void> {
    const thread = new JobThread(this.#index, { reads: false });
    const upkeep = { change: { kind: "upkeep" }, options: {}, defersRefit: false } as const;
    await this.#index
      .upgrade((image) => thread.run("write", [{ ...upkeep, image }], { signal }))
      .finally(() => thread.retire());
  }

  #ensureOpen(): void {
    if (this.#closing.signal.aborted)
      throw new LatentError("INDEX_CLOSED", "The index has been closed. Open it again.");
  }

  #read<Value>(job: (snapshot: Snapshot, stored?: StoredIndex) => Value): Value {
    this.#ensureOpen();
    return this.#index.read(job);
  }

  #run<Name extends keyof typeof READS>(
    name: Name,
    values: Arguments<Name>,
    links: Links,
  ): Promise<Result<Name>> {
    this.#ensureOpen();
    return this.#reader.run(name, values, links ?? {});
  }

  #write({ signal }: Links, task: (writer: Writer) => Promise<WriteReport>): Promise<WriteReport> {
    this.#ensureOpen();
    return this.#writes.run(task, signal);
  }
}
