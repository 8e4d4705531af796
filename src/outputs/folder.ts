// Writes a set of files into a folder that is exported to repeatedly, and may also contain the user's own
// files.
import { lstat, readFile, rm, rmdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { LatentError } from "../errors.js";
import { guardOutputs, writeChunks } from "./file.js";

/**
 * The name of the manifest that lists the files Latent wrote in a folder. Only those may be replaced or
 * deleted.
 */
const MANIFEST = "latent-files.json";
/**
 * Matches a file name in the folder or one level below it, so that a manifest cannot point outside the
 * folder.
 */
const VALID_NAME = /^(?:[\w-]+\/)?[\w-]+\.[\w.]+$/;
const BATCH_SIZE = 32;

function refusal(path: string, reason: string): LatentError {
  return new LatentError("UNWRITABLE", `Cannot write ${path}: ${reason}. Move it, or choose another folder.`);
}

async function readManifest(path: string): Promise<string[]> {
  if (!(await lstat(path).catch(() => undefined))) return [];
  try {
    const { writtenByLatent: names } = JSON.parse(await readFile(path, "utf8")) as {
      writtenByLatent: string[];
    };
    if (names.every((name) => VALID_NAME.test(name))) return names;
  } catch {
    // An unreadable or malformed manifest is rejected below, like one that lists invalid names.
  }
  throw refusal(path, "it is not the list of an earlier export");
}

async function inBatches(names: readonly string[], job: (name: string) => Promise<unknown>): Promise<void> {
  for (let at = 0; at < names.length; at += BATCH_SIZE)
    await Promise.all(names.slice(at, at + BATCH_SIZE).map(job));
}

/**
 * Writes `files` into a folder, with the last one written after all the others, and then deletes any other
 * files left by earlier calls. `MANIFEST` is updated first, so that it lists every file that an interrupted
 * call wrote. Files in `inputs` are never replaced.
 */
export async function replaceFiles(
  folder: string,
  files: ReadonlyMap<string, Uint8Array | string>,
  inputs: readonly string[],
): Promise<void> {
  const pathOf = (name: string): string => join(folder, name);
  const names = [...files.keys()];
  const earlier = new Set(await readManifest(pathOf(MANIFEST)));
  await guardOutputs([MANIFEST, ...names.filter((name) => !name.includes("/"))].map(pathOf), inputs);
  const subfolders = [...new Set([...names, ...earlier].map(dirname))].filter((name) => name !== ".");
  await inBatches([MANIFEST, ...subfolders, ...names], async (name) => {
    const found = await lstat(pathOf(name)).catch(() => undefined);
    if (found?.isSymbolicLink()) throw refusal(pathOf(name), "it is a link");
    if (found && files.has(name) && !earlier.has(name))
      throw refusal(pathOf(name), "Latent did not write the file that is there");
  });
  const writeManifest = (all: Iterable<string>): Promise<void> =>
    writeChunks(pathOf(MANIFEST), [`${JSON.stringify({ writtenByLatent: [...all] })}\n`]);
  const write = (name: string): Promise<void> => writeChunks(pathOf(name), [files.get(name) as Uint8Array]);
  await writeManifest(new Set([...earlier, ...names]));
  await inBatches(names.slice(0, -1), write);
  await write(names[names.length - 1]);
  await inBatches(
    [...earlier].filter((name) => !files.has(name)),
    (name) => rm(pathOf(name), { force: true }),
  );
  // Remove any subfolders that are left empty. `rmdir` fails harmlessly on the others.
  await inBatches(subfolders, (name) => rmdir(pathOf(name)).catch(() => undefined));
  await writeManifest(names);
}
