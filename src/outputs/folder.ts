// A folder that is written again and again, and may hold other people's files too.
import { lstat, readFile, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { LatentError } from "../errors.js";
import { guardOutputs, writeChunks } from "./file.js";

/** Lists the files that were written here, which are the only ones that may be replaced or deleted. */
const LEDGER = "latent-files.json";
/** A name in the folder or one level down. No ledger can point outside. */
const OWN_NAME = /^(?:[\w-]+\/)?[\w-]+\.[\w.]+$/;
const AT_ONCE = 32;

function refusal(path: string, reason: string): LatentError {
  return new LatentError("UNWRITABLE", `Cannot write ${path}: ${reason}. Move it, or choose another folder.`);
}

async function readLedger(path: string): Promise<string[]> {
  if (!(await lstat(path).catch(() => undefined))) return [];
  try {
    const { writtenByLatent: names } = JSON.parse(await readFile(path, "utf8")) as {
      writtenByLatent: string[];
    };
    if (names.every((name) => OWN_NAME.test(name))) return names;
  } catch {
    // It is refused below, as a list of other names is.
  }
  throw refusal(path, "it is not the list of an earlier export");
}

async function inBatches(names: readonly string[], job: (name: string) => Promise<unknown>): Promise<void> {
  for (let at = 0; at < names.length; at += AT_ONCE)
    await Promise.all(names.slice(at, at + AT_ONCE).map(job));
}

/**
 * Writes `files`, of which the last goes after all others, and then deletes those of earlier calls that are not among them.
 * If it is cut short, the next call still knows all that it wrote. `inputs` are never replaced.
 */
export async function replaceFiles(
  folder: string,
  files: ReadonlyMap<string, Uint8Array | string>,
  inputs: readonly string[],
): Promise<void> {
  const pathOf = (name: string): string => join(folder, name);
  const names = [...files.keys()];
  const earlier = new Set(await readLedger(pathOf(LEDGER)));
  await guardOutputs([LEDGER, ...names.filter((name) => !name.includes("/"))].map(pathOf), inputs);
  const inner = [...new Set([...names, ...earlier].map(dirname))].filter((name) => name !== ".");
  await inBatches([LEDGER, ...inner, ...names], async (name) => {
    const found = await lstat(pathOf(name)).catch(() => undefined);
    if (found?.isSymbolicLink()) throw refusal(pathOf(name), "it is a link");
    if (found && files.has(name) && !earlier.has(name))
      throw refusal(pathOf(name), "Latent did not write the file that is there");
  });
  const record = (all: Iterable<string>): Promise<void> =>
    writeChunks(pathOf(LEDGER), [`${JSON.stringify({ writtenByLatent: [...all] })}\n`]);
  const write = (name: string): Promise<void> => writeChunks(pathOf(name), [files.get(name) as Uint8Array]);
  await record(new Set([...earlier, ...names]));
  await inBatches(names.slice(0, -1), write);
  await write(names[names.length - 1]);
  await inBatches(
    [...earlier].filter((name) => !files.has(name)),
    (name) => rm(pathOf(name), { force: true }),
  );
  // Only an empty folder can be removed so.
  await inBatches(inner, (name) => rmdir(pathOf(name)).catch(() => undefined));
  await record(names);
}
