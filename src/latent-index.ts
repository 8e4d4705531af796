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
import { copyIfShort, checkUpdate, type DocumentUpdate, type NewDocuments } from "./sync/add.js";
import type { Removal } from "./sync/remove.js";
import type { WriteReport } from "./sync/update-model.js";
import type { SourceChanges } from "./sync/survey.js";
import type { SyncOptions, SyncReport } from "./sync/sync.js";
import type { WatchOptions } from "./sync/watch.js";
import type { BorrowOptions, WriteOptions } from "./sync/write.js";
import type { FitOptions } from "./topics/documents.js";
import type { TopicEdit, TopicEditReport } from "./topics/editing.js";
import type { GroupTerms } from "./topics/keyness.js";
import type { DocumentMap, MapOptions } from "./topics/map/map.js";
import type { TopicComparison, TopicOptions, TopicShares, TopicsResult } from "./topics/types.js";

/** The options of `LatentIndex.open`. */
export interface OpenOptions extends HandleOptions, Pick<JobOptions, "signal"> {
  /**
   * Whether long calls and refits run on worker threads, which is the default. With false, they run on the
   * calling thread, and a refit is part of the write that makes it necessary. That suits a script which has
   * nothing else to do meanwhile.
   */
  readonly background?: boolean;
  /** Called before an index of an earlier file format is upgraded, which takes as long as a refit. */
  readonly onUpgrade?: () => void;
}

/** The options with which a caller can abort an asynchronous call and follow its progress. */
type CallOptions = Pick<JobOptions, "signal" | "onProgress">;

const CALL_OPTIONS = optionNames("signal", "onProgress");
const WRITE_OPTIONS = { ...JOB_OPTIONS, ...SETTING_OPTIONS, ...optionNames("wordVectors", "synonyms") };
const ADD_OPTIONS = { ...WRITE_OPTIONS, ...optionNames("model") };
const SYNC_OPTIONS = {
  ...ADD_OPTIONS,
  ...optionNames("id", "title", "text", "sheet", "encoding", "prefix", "exclude", "format", "prune"),
};
const TOPIC_EDITS = optionNames("keep", "forget", "merge", "split", "add", "name", "count", "where");

/** Copies options without the signal and the callback, which cannot be sent to a worker thread. */
const cloneable = <Options extends CallOptions>(options: Options): Options => ({
  ...options,
  signal: undefined,
  onProgress: undefined,
});

/**
 * A searchable collection of documents, stored in one SQLite file or in memory. Its model, a truncated SVD,
 * places documents and terms in a latent space, where those with similar meanings lie close together. The
 * model grows stale as documents change, and Latent then refits it, which means computing it again.
 *
 * Quick reads, such as `search`, are synchronous and see the latest commit of any process. A call that can
 * take seconds is asynchronous, takes a `signal`, and runs on a worker thread. Writes run one at a time, and
 * each is one transaction: if it fails or is aborted, nothing changes.
 *
 * An aborted call rejects with its signal's reason. Any other failure is a `LatentError`. Every call can fail
 * with the code `INVALID_OPTION` if an option is unknown or unusable, or `INDEX_CLOSED` after `close`.
 *
 * @example
 * ```js
 * import { LatentIndex } from "latent-lsa";
 *
 * const index = await LatentIndex.open("notes.db");
 * await index.add([
 *   { id: "tea", text: "Steep the leaves in hot water." },
 *   { id: "bread", text: "Bake the loaf in a hot oven." },
 * ]);
 * console.log(index.search("baking").hits[0].id);
 * await index.close();
 * ```
 *
 * @typeParam Fields - The type of the documents' metadata. It is not checked at run time.
 */
export class LatentIndex<Fields extends object = Metadata> {
  /** The absolute path of the index file, or ":memory:". */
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

  /**
   * Opens an index, and upgrades it if an earlier release wrote it. A missing file is created by the first
   * write, and until then the index reads as empty.
   *
   * @param path - The index file, or ":memory:" for an index that is never saved.
   * @throws `INDEX_MISSING` if the file is missing and `create` is false; `NOT_AN_INDEX`, `INDEX_TOO_NEW` or
   * `INDEX_DAMAGED` if the file cannot be used.
   */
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

  /**
   * Adds documents, and replaces any that an earlier `add` stored under the same ids. It never removes a
   * document. Each call commits to disk, so one call with many documents is faster than many calls.
   *
   * @example
   * ```js
   * const { added, updated } = await index.add([
   *   { id: "soup", title: "Soup", text: "Simmer the stock for an hour.", metadata: { year: 2024 } },
   * ]);
   * console.log(added, updated);
   * ```
   *
   * @param documents - An array, or any iterable or async iterable, of documents.
   * @param options - `signal` and `onProgress`, and settings that the index stores, such as `language`.
   * @returns The numbers of added, updated and unchanged documents, and the new size of the index.
   */
  async add(
    documents: NewDocuments<Fields>,
    options: WriteOptions & BorrowOptions = {},
  ): Promise<WriteReport> {
    const checked = checkOptions(options, ADD_OPTIONS);
    const given = copyIfShort(documents);
    return this.#write(checked, (writer) => writer.add(given, checked));
  }

  /**
   * Changes the title, the text or some metadata fields of a document that `add` stored, and keeps the rest.
   * A metadata field that is set to null is removed.
   *
   * @throws `UNKNOWN_ID` if no document has the id.
   */
  async update(id: string, update: DocumentUpdate<Fields>, options: JobOptions = {}): Promise<WriteReport> {
    const checked = checkOptions(options, JOB_OPTIONS);
    const change = { kind: "update", id: String(id), update: checkUpdate(update) } as const;
    return this.#write(checked, (writer) => writer.write(change, checked));
  }

  /**
   * Removes documents, and erases their text from the index file.
   *
   * @param what - An id, a list of ids, or `{ sources }` to remove all that came from some files or folders.
   * @throws `UNKNOWN_ID` if an id names no document.
   */
  async remove(what: string | readonly string[] | Removal, options: WriteOptions = {}): Promise<WriteReport> {
    const removal =
      typeof what === "string" || Array.isArray(what)
        ? { ids: [what].flat() as string[] }
        : checkOptions(what as Removal, optionNames("ids", "sources"));
    const checked = checkOptions(options, WRITE_OPTIONS);
    return this.#write(checked, (writer) => writer.write({ ...removal, kind: "remove" }, checked));
  }

  /**
   * Reads files, folders and globs, and adds, updates and removes documents until the index matches them.
   * Only the files that have changed are read again. This is what `latent index` does.
   *
   * @example
   * ```js
   * const { added, skipped } = await index.sync("notes", { exclude: ["drafts"] });
   * console.log(`Added ${added} documents, and skipped ${skipped.length} files.`);
   * ```
   *
   * @param inputs - Paths or globs. The default is every source that the index was built from.
   * @param options - Those of `add`, and how to read the sources, such as `exclude` or the `text` column.
   */
  async sync(
    inputs?: string | readonly string[],
    options: WriteOptions & BorrowOptions & SyncOptions = {},
  ): Promise<SyncReport> {
    const checked = checkOptions(options, SYNC_OPTIONS);
    const change = { kind: "sync", inputs: inputs === undefined ? undefined : [inputs].flat() } as const;
    return this.#write(checked, (writer) => writer.write(change, checked)) as Promise<SyncReport>;
  }

  /** Lists the source files that a `sync` would find to be added, changed or removed. It writes nothing. */
  async changes(options: CallOptions = {}): Promise<SourceChanges> {
    const { added, changed, removed } = await this.#run("survey", [], checkOptions(options, CALL_OPTIONS));
    return { added, changed, removed };
  }

  /**
   * Watches the sources that the index was built from, and syncs whenever they change. The promise resolves
   * once `options.signal` is aborted or the index is closed.
   */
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

  /**
   * Computes the SVD again from the stored text, with any settings that the options change. An index that
   * borrowed its model from another corpus gets a model of its own.
   */
  async refit(options: WriteOptions = {}): Promise<WriteReport> {
    const checked = checkOptions(options, WRITE_OPTIONS);
    return this.#write(checked, (writer) => writer.write({ kind: "refit" }, checked));
  }

  /** Waits for every queued write, and for any refit in the background. It rejects if that refit has failed. */
  async idle(options: Pick<CallOptions, "signal"> = {}): Promise<void> {
    await this.#writes.idle(checkOptions(options, optionNames("signal")).signal);
  }

  /**
   * Finds the documents that best answer a query, by its keywords and by its meaning. A hit that answers
   * poorly is marked `weak`, so a result with only weak hits means that the index has no answer.
   *
   * @example
   * ```js
   * const { hits, total } = index.search("hot drinks", { limit: 5, where: { year: { gt: 2020 } } });
   * for (const { id, snippet, weak } of hits) console.log(id, snippet, weak);
   * console.log(`${total} strong hits`);
   * ```
   *
   * @param query - Words, which may include a "quoted phrase", an -excluded word, AND, OR, NOT, a prefix* and
   * a field:value condition. The option `plain` turns these operators off.
   * @returns One page of hits, best first, with the number of strong hits and any spelling corrections.
   * @throws `UNKNOWN_FIELD` if `where` is a text that names a field which no document has.
   */
  search(query: string, options: SearchOptions<Fields> = {}): SearchResult<Fields> {
    return this.#read((snapshot) => search(snapshot, query, options)) as SearchResult<Fields>;
  }

  /** Lists one page of the documents that meet the conditions in `options.where`, without a query. */
  list(options: ListOptions<Fields> = {}): DocumentList<Fields> {
    return this.#read((snapshot) => list(snapshot, options)) as DocumentList<Fields>;
  }

  /** Returns true if a document has exactly this id. Unlike `show`, it does not accept the path of a file. */
  has(id: string): boolean {
    return this.#read(({ reader }) => reader.findDocument(String(id)) !== undefined);
  }

  /**
   * Ranks documents as `search` does, but returns only their ids and scores, and reads no operators in the
   * query. It suits an evaluation that runs many queries.
   */
  rank(query: string, options: RankOptions<Fields> = {}): Ranked[] {
    return this.#read((snapshot) => rankIds(snapshot, query, options));
  }

  /**
   * Finds the documents that are most similar to some documents or to a text. The given documents are left
   * out of the hits.
   *
   * @example
   * ```js
   * console.log(index.similar("tea", { limit: 3 }).hits);
   * console.log(index.similar({ text: "Pour hot water over the beans." }).hits);
   * ```
   *
   * @param like - An id, a list of ids, or `{ text }`.
   * @throws `UNKNOWN_ID` if an id names no document.
   */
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

  /**
   * Lists the most similar documents of every document, which suits the related links of a whole site.
   *
   * @example
   * ```js
   * const { related } = await index.related({ limit: 3 });
   * console.log(related["tea"]);
   * ```
   */
  async related(options: RelatedOptions & CallOptions = {}): Promise<RelatedResult> {
    const result = await this.#run("related", [cloneable(options)], options);
    // Cloning the result from a worker thread restores Object.prototype, which would make an id such as
    // "constructor" seem to be present.
    Object.setPrototypeOf(result.related, null);
    return result;
  }

  /** Finds the groups of near-duplicate documents, and lists the largest group first. */
  async duplicates(options: Omit<RelatedOptions, "limit"> & CallOptions = {}): Promise<DuplicateGroups> {
    const result = await this.#run("duplicates", [cloneable(options)], options);
    Object.setPrototypeOf(result.titles, null);
    return result;
  }

  /**
   * Predicts a label for each document that lacks a metadata field, by learning from the documents that have
   * it. The result includes the accuracy in cross-validation. The index is not changed.
   */
  async classify(field: string, options: ClassifyOptions & CallOptions = {}): Promise<Classification> {
    return this.#run("classify", [field, cloneable(options)], options);
  }

  /**
   * Predicts a number, such as a grade, for each document that has no number in a metadata field, by learning
   * from the documents that have one. The index is not changed.
   */
  async score(field: string, options: ScoreOptions & CallOptions = {}): Promise<Scoring> {
    return this.#run("score", [field, cloneable(options)], options);
  }

  /** Scores the similarity of pairs of words, texts or documents, in this index's latent space. */
  async compare(compared: Compared, options: CompareOptions & CallOptions = {}): Promise<Comparison> {
    return this.#run("compare", [compared, cloneable(options)], options);
  }

  /** Groups the documents by the values of a metadata field, and lists the words that set each group apart. */
  async termsBy(field: string, options: NarrowOptions & CallOptions = {}): Promise<GroupTerms> {
    return this.#run("termsBy", [field, cloneable(options)], options);
  }

  /** Lists the terms that lie nearest to some words in the latent space. */
  terms(words: string | readonly string[], options: NeighbourOptions = {}): TermsResult {
    return this.#read((snapshot) => nearestTerms(snapshot, [words].flat().join(" "), options));
  }

  /** Lists the key terms of a document, which are the words that best describe its subject. */
  termsOf(id: string, options: NeighbourOptions = {}): KeyTerms {
    return this.#read((snapshot) => keyTerms(snapshot, id, options));
  }

  /** Returns a text's coordinates in the latent space: x · V, where x holds its weighted term counts. */
  project(text: string): Projection {
    return this.#read((snapshot) => project(snapshot, text));
  }

  /**
   * Returns a stored document, or the part of it between the offsets `options.start` and `options.end`.
   *
   * @param id - An id or the path of an indexed file. A suffix such as `:85` or `#backups` picks a line, page
   * or section.
   * @throws `UNKNOWN_ID` if the id names no document.
   */
  show(id: string, options: ShowOptions = {}): IndexedDocument<Fields> {
    return this.#read((snapshot) => show(snapshot, id, options)) as IndexedDocument<Fields>;
  }

  /**
   * Finds the topics of the documents, each with its words and its most typical documents. If `editTopics`
   * has stored topics in the index, it describes those.
   *
   * @example
   * ```js
   * const { topics } = await index.topics({ count: 2 });
   * for (const { size, terms } of topics) console.log(size, terms.map(({ term }) => term).join(", "));
   * ```
   */
  async topics(options: TopicOptions & CallOptions = {}): Promise<TopicsResult> {
    return this.#run("topics", [cloneable(options)], options);
  }

  /**
   * Fits topics once for each number in `counts`, and reports their mean `coherence`, `coverage` and
   * `stability` (see `Topic`), to help you choose how many topics to ask for.
   */
  async compareTopics(
    counts: readonly number[],
    options: Omit<FitOptions, "count"> & CallOptions = {},
  ): Promise<TopicComparison> {
    return this.#run("compareTopics", [counts, cloneable(options)], options);
  }

  /** Returns the share of a document, or of any text, that belongs to each topic. */
  async topicShares(
    of: string | { readonly text: string },
    options: FitOptions & CallOptions = {},
  ): Promise<TopicShares> {
    return this.#run("topicShares", [of, cloneable(options)], options);
  }

  /**
   * Stores topics in the index, so that they keep their ids and documents through later writes. It also
   * names, merges, splits, adds to or deletes the stored topics.
   */
  async editTopics(edit: TopicEdit, options: JobOptions = {}): Promise<TopicEditReport> {
    const checked = checkOptions(options, JOB_OPTIONS);
    const change = { kind: "topics", edit: { ...checkOptions(edit, TOPIC_EDITS) } } as const;
    const report = await this.#write(checked, (writer) => writer.write(change, checked));
    const { topics, warnings } = report as WriteReport & TopicEditReport;
    return { topics, warnings };
  }

  /** Lays the documents out as points in a plane, each near its nearest neighbours and marked with its topic. */
  async map(options: MapOptions & CallOptions = {}): Promise<DocumentMap> {
    return this.#run("map", [cloneable(options)], options);
  }

  /**
   * Returns a number that rises whenever the index may have changed, which can serve as a cache key. The
   * number belongs to this object, and is not stored in the file.
   */
  revision(): number {
    this.#ensureOpen();
    return this.#index.revision();
  }

  /** Lists the names of the fields that can filter documents (the option `where`) or group them (`by`). */
  fields(): string[] {
    return [...this.#read(fieldNames)];
  }

  /** Lists the commonest values of a metadata field, each with its number of documents. */
  values(field: string, options: ValueOptions = {}): FieldValue[] {
    return this.#read((snapshot) => fieldValues(snapshot, field, options));
  }

  /**
   * Measures nDCG@10, MAP and recall@100 of the hybrid, semantic and keyword search modes, on queries with
   * relevance judgements. `readQueries` and `readJudgements` load these arguments from files.
   */
  async evaluate(
    queries: readonly Query[],
    judgements: Judgements,
    options: CallOptions = {},
  ): Promise<Evaluation> {
    return this.#run("evaluate", [queries, judgements], checkOptions(options, CALL_OPTIONS));
  }

  /**
   * Writes the document–term matrix, the latent vectors or the documents' topics to a file. The file's
   * extension chooses the format.
   */
  async export(
    what: Exportable,
    path: string,
    options: ExportOptions & CallOptions = {},
  ): Promise<ExportReport> {
    return this.#run("export", [what, path, cloneable(options)], options);
  }

  /**
   * Writes the fitted latent space to a file, without any documents. Another index can then borrow that
   * model, through the option `model` of `add` or `sync`.
   */
  async exportModel(path: string, options: CallOptions = {}): Promise<ExportReport> {
    return this.#run("exportModel", [path], checkOptions(options, CALL_OPTIONS));
  }

  /** Writes the files with which a static website can search these documents in the browser, with no server. */
  async exportSite(folder: string, options: SiteOptions & CallOptions = {}): Promise<SiteReport> {
    return this.#run("exportSite", [folder, cloneable(options)], options);
  }

  /**
   * Returns the index's size, settings, singular values and sources, and how much it has changed since the
   * fit.
   */
  info(): IndexInfo {
    return this.#read(({ reader }, stored) => ({
      ...info(reader.state),
      ...(stored?.origins() ?? { sources: [], formatVersion: FORMAT_VERSION }),
    }));
  }

  /** Returns true if the file is a model that `exportModel` wrote, with a latent space but no documents. */
  isModel(): boolean {
    return this.#read(({ reader: { state } }) => state.model.isBorrowed === true && state.documents === 0);
  }

  /**
   * Verifies the whole index file.
   *
   * @throws `INDEX_DAMAGED` if any part of it is wrong.
   */
  async check(options: CallOptions = {}): Promise<CheckReport> {
    return this.#run("check", [], checkOptions(options, CALL_OPTIONS));
  }

  /**
   * Closes the index, so that later calls fail. The promise resolves when the queued writes have ended, and,
   * for an index in a file, any refit in the background too.
   */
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
    callOptions: CallOptions,
  ): Promise<Result<Name>> {
    this.#ensureOpen();
    return this.#reader.run(name, values, callOptions ?? {});
  }

  #write({ signal }: CallOptions, task: (writer: Writer) => Promise<WriteReport>): Promise<WriteReport> {
    this.#ensureOpen();
    return this.#writes.run(task, signal);
  }
}
