import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { invalidOption, LatentError } from "../errors.js";
import { mention } from "../mentions.js";
import type { Space } from "../model/space.js";
import type { Write } from "./context.js";
import { writeIndex } from "./write.js";

const OTHER_FORMATS = /\.(?:csv|jsonl?|mtx|npy|txt)$/i;

/**
 * Saves a latent space as a model file, which is an index with no documents. An existing model file at `path`
 * is replaced, but an index or a file of any other kind is never overwritten.
 */
export async function saveModel(space: Space, path: string, signal?: AbortSignal): Promise<void> {
  const refusal = (reason: string, cause?: unknown): LatentError =>
    new LatentError("UNWRITABLE", `Cannot write ${path}: ${reason}. Choose another path.`, { cause });
  if (OTHER_FORMATS.test(path))
    throw invalidOption(`A model is a database, which ${path} would not seem to be. Name it like model.db.`);
  const guard = ({ before, sources }: Write): Promise<void> =>
    before && (before.state.documents > 0 || sources.sources().length > 0)
      ? Promise.reject(refusal("it is an index"))
      : Promise.resolve();
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeIndex({ path, forceRefit: false, space }, { signal }, guard);
  } catch (cause) {
    signal?.throwIfAborted();
    if (!(cause instanceof LatentError)) throw refusal((cause as Error).message, cause);
    throw cause.code === "NOT_AN_INDEX" ? refusal("it is a file of another kind", cause) : cause;
  }
}

/**
 * Rethrows an error from opening a model file. The usual messages for a missing or invalid index would blame
 * the `path` option, so they are replaced by one that names the `model` option.
 */
export function refuseUnusableModel(path: string, cause: LatentError): never {
  if (cause.code !== "INDEX_MISSING" && cause.code !== "NOT_AN_INDEX") throw cause;
  const message = `There is no model at ${path}. Give ${mention("model")} a file that ${mention("exportModel()")} has written, or the model.db of a fit on Spark.`;
  throw new LatentError(cause.code, message, { cause });
}
