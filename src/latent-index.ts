import { resolve } from "node:path";
import { type FieldValue, fieldValues, type ValueOptions } from "./corpus/field-values.js";
import { fieldNames } from "./corpus/fields.js";
import { type IndexedDocument, show, type ShowOptions } from "./corpus/hits/places.js";
import type { NarrowOptions, NeighbourOptions } from "./corpus/options.js";
import { Snapshot, type Source } from "./corpus/snapshot.js";
import type { Ranked } from "./corpus/top-k.js";
import { invalidOption, LatentError } from "./errors.js";
import type { Exportable, ExportOptions, ExportReport } from "./export/export.js";
import type { ClassifyOptions } from "./export/predictions.js";
import { mention, worded } from "./mentions.js";
import { EMPTY_READER } from "./model/empty.js";
import { type CheckReport, type IndexInfo, info } from "./model/info.js";
import type { Metadata } from "./model/reader.js";
import { SETTING_OPTIONS } from "./model/settings.js";
import { type Space, spaceOf } from "./model/space.js";
import {
  type DuplicateGroups,
  duplicateGroups,
  related,
  type RelatedOptions,
  type RelatedResult,
} from "./neighbours/related.js";
import {
  type SimilarOptions,
  type SimilarResult,
  similarToIds,
  similarToText,
} from "./neighbours/similar.js";
import { nearestTerms, project, type Projection, type TermsResult } from "./neighbours/terms.js";
import { checkOptions, JOB_OPTIONS, optionNames } from "./options.js";
import type { Classification } from "./predict/classify.js";
import { evaluate, type Evaluation, type Judgements } from "./search/evaluate.js";
import { rankIds, type RankOptions, search, type SearchOptions, type SearchResult } from "./search/search.js";
import type { SiteOptions, SiteReport } from "./site/writer/site.js";
import type { Query } from "./sources/queries.js";
import { check } from "./store/check.js";
import { IN_MEMORY } from "./store/connection.js";
import { busy } from "./store/failures.js";
import { ReadSession } from "./store/read-session.js";
import { FORMAT_VERSION } from "./store/schema.js";
import { StoredIndex } from "./store/stored-index.js";
import type { NewDocument } from "./sync/add.js";
import type { Write } from "./sync/context.js";
import type { Removal } from "./sync/remove.js";
import type { WriteReport } from "./sync/settle.js";
import type { SourceChanges, Survey } from "./sync/survey.js";
import type { SyncOptions, SyncReport } from "./sync/sync.js";
import type { WatchOptions } from "./sync/watch.js";
import type { BorrowOptions, WriteOptions } from "./sync/write.js";
import type { FitOptions } from "./topics/documents.js";
import { type GroupTerms, groupTerms } from "./topics/keyness.js";
import type { DocumentMap, MapOptions } from "./topics/map/map.js";
import { compareTopics, topics, topicShares } from "./topics/topics.js";
import type { TopicComparison, TopicOptions, TopicShares, TopicsResult } from "./topics/types.js";

export interface OpenOptions {
  /** With false, a missing index is an error. Otherwise its file is made by the first write. */
  readonly create?: boolean;
  /** The most threads that searches of a large index use. */
  readonly threads?: number;
  /** Called before an index of an earlier format is upgraded, which takes as long as a refit. */
  readonly onUpgrade?: () => void;
}

const WRITE_OPTIONS = { ...JOB_OPTIONS, ...SETTING_OPTIONS, ...optionNames("wordVectors", "synonyms") };
const ADD_OPTIONS = { ...WRITE_OPTIONS, ...optionNames("model") };
const SYNC_OPTIONS = {
  ...ADD_OPTIONS,
  ...optionNames("id", "title", "text", "sheet", "encoding", "prefix", "exclude", "format", "prune"),
};

/**
 * An index in an SQLite file, or in memory. Reads are synchronous and see the latest commit, also another
 * process's. Writes are asynchronous, take turns, and are whole or not at all. `Fields` is the type of the
 * documents' metadata, which is taken on trust.
 */
export class LatentIndex<Fields extends object = Metadata> {
  /** Absolute, or ":memory:". */
  readonly path: string;
  readonly #session: ReadSession<Snapshot<StoredIndex>>;
  readonly #create: boolean;
  #writes: Promise<unknown> = Promise.resolve();
  /** Writes that have been asked for and have not ended. */
  #pending: number = 0;
  readonly #closing: AbortController = new AbortController();
  #revision: number = 0;

  private constructor(path: string, { create = true, threads }: OpenOptions) {
    this.#create = create;
    this.path = path === IN_MEMORY ? path : resolve(path);
    this.#session = new ReadSession(this.path, () => {
      this.#revision++;
      return new Snapshot(new StoredIndex(this.#session), threads);
    });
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
      checkOptions(options, optionNames("create", "threads", "onUpgrade")),
    );
    try {
      if (index.#session.isOutdated()) {
        options.onUpgrade?.();
        await index.#upgrade();
      }
      index.#read(() => undefined);
    } catch (error) {
      index.close();
      throw error;
    }
    return index;
  }

  /** Adds documents, or replaces those that were added with the same ids. It never removes any. */
  async add(
    documents: Iterable<NewDocument<Fields>> | AsyncIterable<NewDocument<Fields>>,
    options: WriteOptions & BorrowOptions = {},
  ): Promise<WriteReport> {
    return this.#write(checkOptions(options, ADD_OPTIONS), async (write) =>
      (await import("./sync/add.js")).addDocuments(write, documents),
    );
  }

  /** Adds, updates and removes documents until those of these files, folders and globs are as on disk. By default, of all stored ones. */
  async sync(
    inputs?: string | readonly string[],
    options: WriteOptions & BorrowOptions & SyncOptions = {},
  ): Promise<SyncReport> {
    return this.#write(checkOptions(options, SYNC_OPTIONS), async (write) =>
      (await import("./sync/sync.js")).syncSources(
        write,
        inputs === undefined ? undefined : [inputs].flat(),
        options,
      ),
    );
  }

  /** The files of the stored sources that a sync would find to be new, changed or gone. */
  async changes(): Promise<SourceChanges> {
    const { added, changed, removed } = await this.#survey();
    return { added, changed, removed };
  }

  /** Syncs the stored sources whenever they differ from the index. It resolves once its signal is aborted or the index is closed. */
  async watch(options: WatchOptions = {}): Promise<void> {
    const { watchSources } = await import("./sync/watch.js");
    const index = {
      path: this.path,
      closing: this.#closing.signal,
      survey: () => this.#survey(),
      sync: this.sync.bind(this),
    };
    return watchSources(index, options);
  }

  /** Removes documents by id, or all that came from some sources, and erases their text from the file. */
  async remove(what: string | readonly string[] | Removal, options: WriteOptions = {}): Promise<WriteReport> {
    const removal =
      typeof what === "string" || Array.isArray(what)
        ? { ids: [what].flat() as string[] }
        : (what as Removal);
    return this.#write(checkOptions(options, WRITE_OPTIONS), async (write) =>
      (await import("./sync/remove.js")).removeDocuments(write, removal),
    );
  }

  /** Fits the model again from the stored text, with any new settings. That leaves a borrowed space. */
  async refit(options: WriteOptions = {}): Promise<WriteReport> {
    return this.#write(checkOptions(options, WRITE_OPTIONS), () => Promise.resolve(), true);
  }

  search(query: string, options: SearchOptions = {}): SearchResult<Fields> {
    return this.#read((snapshot) => search(snapshot, query, options)) as SearchResult<Fields>;
  }

  /** Like `search`, but with ids and scores only, and with the query taken as plain text. */
  rank(query: string, options: RankOptions = {}): Ranked[] {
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
  related(options: RelatedOptions = {}): RelatedResult {
    return this.#read((snapshot) => related(snapshot, options));
  }

  /** Each set of near-duplicates once. */
  duplicates(options: Omit<RelatedOptions, "limit"> = {}): DuplicateGroups {
    return this.#read((snapshot) => duplicateGroups(snapshot, options));
  }

  /** Labels the documents that lack a field, from those that have it. */
  async classify(field: string, options: ClassifyOptions = {}): Promise<Classification> {
    return (await import("./export/predictions.js")).classifyTo(this.#forWriters(), field, options);
  }

  /** The words that set apart the documents with each value of a field. */
  termsBy(field: string, options: NarrowOptions = {}): GroupTerms {
    return this.#read((snapshot) => groupTerms(snapshot, field, options));
  }

  /** The terms nearest to these words. */
  terms(words: string | readonly string[], options: NeighbourOptions = {}): TermsResult {
    return this.#read((snapshot) => nearestTerms(snapshot, [words].flat().join(" "), options));
  }

  /** A text's coordinates in the latent space. */
  project(text: string): Projection {
    return this.#read((snapshot) => project(snapshot, text));
  }

  /** A document, or one passage of it. */
  show(id: string, options: ShowOptions = {}): IndexedDocument<Fields> {
    return this.#read((snapshot) => show(snapshot, id, options)) as IndexedDocument<Fields>;
  }

  topics(options: TopicOptions = {}): TopicsResult {
    return this.#read((snapshot) => topics(snapshot, options));
  }

  /** How coherent and how stable the topics are, for each of these numbers of them. */
  compareTopics(counts: readonly number[], options: Omit<FitOptions, "count"> = {}): TopicComparison {
    return this.#read((snapshot) => compareTopics(snapshot, counts, options));
  }

  /** How much of a document belongs to each topic. */
  topicShares(id: string, options: FitOptions = {}): TopicShares {
    return this.#read((snapshot) => topicShares(snapshot, id, options));
  }

  /** The documents as points in a plane: each near its neighbours, and with its topic. */
  async map(options: MapOptions = {}): Promise<DocumentMap> {
    const { documentMap } = await import("./topics/map/map.js");
    return this.#read((snapshot) => documentMap(snapshot, options));
  }

  /** A number that rises when the index may have changed. It is this object's own, and is not stored. */
  revision(): number {
    return this.#read(() => this.#revision);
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
  evaluate(queries: readonly Query[], judgements: Judgements): Evaluation {
    return this.#read((snapshot) => evaluate(snapshot, queries, judgements));
  }

  /** Writes the matrix, the vectors or the documents' topics to a file, whose extension names the format. */
  async export(what: Exportable, path: string, options: ExportOptions = {}): Promise<ExportReport> {
    const { exportTo } = await import("./export/export.js");
    return exportTo(this.#forWriters(), what, path, options);
  }

  /** Writes the fitted space as an index of its own, with nothing of any document. Others can then borrow it. */
  async exportModel(path: string): Promise<ExportReport> {
    const space = this.#space();
    await (await import("./sync/model-file.js")).saveModel(space, path);
    return { rows: space.terms.length, columns: space.fit.singularValues.length, files: [path] };
  }

  /** Writes the files by which a static site searches these documents, with no server. */
  async exportSite(folder: string, options: SiteOptions = {}): Promise<SiteReport> {
    const { exportSite } = await import("./site/writer/site.js");
    return exportSite({ ...this.#forWriters(), survey: () => this.#survey() }, folder, options);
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

  /** Verifies the whole file. Throws INDEX_DAMAGED if anything is wrong. */
  check(): CheckReport {
    this.#session.forget();
    return this.#read(({ reader: { state } }, stored) => {
      if (stored) check(stored);
      return { ok: true, documents: state.documents, passages: state.liveRows };
    });
  }

  /** Writes that have been asked for still finish. */
  close(): void {
    this.#closing.abort();
    if (this.#pending === 0) this.#session.close();
  }

  /** Any write upgrades the file. One that cannot be written is read from an upgraded copy in memory. */
  async #upgrade(): Promise<void> {
    const nothing = (): Promise<void> => Promise.resolve();
    try {
      await this.#write({}, nothing);
    } catch (error) {
      if ((error as LatentError).code !== "UNWRITABLE") throw error;
      const { writeIndex } = await import("./sync/write.js");
      await writeIndex(
        { path: this.path, memory: this.#session.readFromCopy(), forceRefit: false },
        {},
        nothing,
      );
    }
  }

  #space(): Space {
    return this.#read(({ reader }) => spaceOf(reader));
  }

  static async #spaceAt(path: string): Promise<Space> {
    const { refuseLender } = await import("./sync/model-file.js");
    const lender = await LatentIndex.open(path, { create: false }).catch((cause: LatentError) =>
      refuseLender(path, cause),
    );
    try {
      return lender.#space();
    } finally {
      lender.close();
    }
  }

  async #survey(): Promise<Survey> {
    const { surveySources } = await import("./sync/survey.js");
    const listings = this.#read((_, stored) => stored?.listings() ?? { sources: [], files: [] });
    return surveySources({ path: this.path, ...listings });
  }

  #forWriters(): Source {
    const inputs = this.#read((_, stored) => (stored ? [this.path, ...stored.sourceFiles()] : []));
    return { read: (job) => this.#read(job), inputs };
  }

  #ensureOpen(): void {
    if (this.#closing.signal.aborted)
      throw new LatentError("INDEX_CLOSED", "The index has been closed. Open it again.");
  }

  /** `stored` is undefined before the first write. */
  #read<Result>(job: (snapshot: Snapshot, stored?: StoredIndex) => Result): Result {
    this.#ensureOpen();
    // An index in memory has one connection, which would show the write half done.
    if (this.#pending > 0 && this.path === IN_MEMORY) throw busy(this.path);
    return this.#session.read((snapshot) => {
      if (snapshot || this.#create) return job(snapshot ?? new Snapshot(EMPTY_READER), snapshot?.reader);
      throw new LatentError(
        "INDEX_MISSING",
        `There is no index at ${this.path}. Make one with ${mention("sync()")} and let that finish, or give ${mention("path")} another file.`,
      );
    });
  }

  async #write<Extra>(
    options: WriteOptions & BorrowOptions,
    apply: (write: Write) => Promise<Extra>,
    forceRefit: boolean = false,
  ): Promise<WriteReport & Extra> {
    this.#ensureOpen();
    this.#pending++;
    const turn = this.#writes.then(async () => {
      const { writeIndex } = await import("./sync/write.js");
      try {
        const space = options.model === undefined ? undefined : await LatentIndex.#spaceAt(options.model);
        const report = await writeIndex(
          { path: this.path, memory: this.#session.memory(), forceRefit, space },
          options,
          apply,
        );
        return { ...report, warnings: report.warnings.map(worded) };
      } finally {
        if (--this.#pending === 0 && this.#closing.signal.aborted) this.#session.close();
      }
    });
    this.#writes = turn.catch(() => undefined);
    return turn;
  }
}
