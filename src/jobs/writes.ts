// The long writes: jobs that change an index and can take seconds. An in-memory index is passed to each job
// as a serialised database (an image), and the job returns the changed image.
import { resolve } from "node:path";
import { Snapshot } from "../corpus/snapshot.js";
import type { LatentError } from "../errors.js";
import { EMPTY_READER } from "../model/empty.js";
import { type Space, spaceOf } from "../model/space.js";
import type { JobOptions } from "../progress.js";
import { Connection, IN_MEMORY } from "../store/connection.js";
import type { Target } from "../store/transaction.js";
import { addDocuments } from "../sync/add.js";
import { reportReading, type Write } from "../sync/context.js";
import { applyEdit, type Edit } from "../sync/edit.js";
import { refuseUnusableModel } from "../sync/model-file.js";
import { refitCopy } from "../sync/background-refit.js";
import type { WriteReport } from "../sync/update-model.js";
import type { SyncDetails, SyncOptions } from "../sync/sync.js";
import { type BorrowOptions, writeIndex, type WriteOptions } from "../sync/write.js";
import type { TopicEdit, TopicEditReport } from "../topics/editing.js";
import { type JobContext, movingImage, type WithImage } from "./context.js";
import { IndexHandle } from "./handle.js";

/**
 * The change that a write makes. "upkeep" changes no document: it only upgrades the index, merges new rows
 * into its postings or refits it, if any of those is due.
 */
export type Change =
  | Edit
  | { readonly kind: "sync"; readonly inputs: readonly string[] | undefined }
  | { readonly kind: "topics"; readonly edit: TopicEdit }
  | { readonly kind: "refit" | "upkeep" };

export interface LongWrite extends WithImage {
  readonly change: Change;
  readonly options: WriteOptions & BorrowOptions & SyncOptions;
  readonly defersRefit: boolean;
}

interface Written<Result> extends WithImage {
  readonly result: Result;
}

async function onTarget<Result>(
  path: string,
  image: Uint8Array | undefined,
  write: (target: Target) => Promise<Result>,
): Promise<Written<Result>> {
  const memory = image && Connection.openImage(path, image);
  try {
    return await movingImage({ result: await write({ path, memory }), image: memory?.image() });
  } finally {
    memory?.close();
  }
}

async function apply(
  write: Write,
  { change, options }: LongWrite,
  { nextBatch }: JobContext,
): Promise<Partial<SyncDetails> | Pick<TopicEditReport, "topics">> {
  if (change.kind === "topics") {
    const { editTopics } = await import("../topics/editing.js");
    const snapshot = new Snapshot(write.before ?? EMPTY_READER);
    write.editedTopics = editTopics(snapshot, { ...change.edit, ...write.job }, write.warnings);
    return { topics: write.editedTopics.kept?.topics ?? [] };
  }
  if (change.kind === "sync")
    return (await import("../sync/sync.js")).syncSources(write, change.inputs, options);
  if (change.kind === "add" || change.kind === "update" || change.kind === "remove") applyEdit(write, change);
  if (change.kind !== "add") return {};
  for (let done = change.documents.length, batch = await nextBatch?.(); batch; batch = await nextBatch?.()) {
    await reportReading(write, done);
    addDocuments(write, batch, done);
    done += batch.length;
  }
  return {};
}

async function write(context: JobContext, request: LongWrite): Promise<Written<WriteReport>> {
  const { index, signal, onProgress, catchUp } = context;
  const { change, options, defersRefit, image } = request;
  const space = options.model === undefined ? undefined : await spaceAt(options.model);
  return onTarget(index.path, image, (target) =>
    writeIndex(
      { ...target, space, defersRefit, beforeCommit: catchUp, forceRefit: change.kind === "refit" },
      { ...options, signal, onProgress },
      (own) => apply(own, request, context),
    ),
  );
}

async function spaceAt(path: string): Promise<Space> {
  const index = new IndexHandle(resolve(path), { create: false });
  try {
    if (index.session.isOutdated())
      await index.upgrade((image) =>
        write({ index }, { change: { kind: "upkeep" }, options: {}, defersRefit: false, image }),
      );
    return index.read(({ reader }) => spaceOf(reader));
  } catch (cause) {
    return refuseUnusableModel(path, cause as LatentError);
  } finally {
    index.session.close();
  }
}

/**
 * The size of the largest index that a background refit copies into memory. SQLite limits such a copy to 1
 * GiB, and the refit needs some room to grow.
 */
const MAX_COPIED_BYTES = 768 * 2 ** 20;

/** The function that installs a background refit, once `fitAside` has prepared it on this thread. */
let installFit: ((target: Target) => Promise<unknown>) | undefined;

export const WRITES = {
  write,

  /** Loads the SQLite driver on this thread, so that a later write starts sooner. */
  warmUp: (): void => new Connection(IN_MEMORY).close(),

  /**
   * Runs the slow part of a background refit, on an in-memory copy of the index. If the file is too large to
   * copy, this does nothing, and `installFit` later refits the file itself.
   */
  async fitAside({ index, signal }: JobContext, { threads }: JobOptions): Promise<void> {
    const copy = index.session.copy(MAX_COPIED_BYTES);
    installFit = copy
      ? await refitCopy(copy, { signal, threads })
      : (target) => writeIndex({ ...target, forceRefit: false }, { threads }, () => undefined);
  },

  installFit: ({ index }: JobContext, { image }: WithImage) =>
    onTarget(index.path, image, installFit as (target: Target) => Promise<unknown>),
};
