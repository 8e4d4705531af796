import { spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import manifest from "../../package.json" with { type: "json" };

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const bin = join(root, manifest.bin.latent);

/** A folder holding these files, removed when the test ends. */
export function scratch(files: Record<string, string | Uint8Array> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "latent-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** Runs the built command in `cwd`. */
export function latent(cwd: string, args: string[], input: string | Uint8Array = "") {
  const env = { ...process.env, LATENT_DB: undefined };
  return spawnSync(process.execPath, [bin, ...args], {
    cwd,
    env,
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
}

/** Runs the built command with --json, which must succeed, and parses what it prints. */
export function latentJson(cwd: string, args: string[], input?: string | Uint8Array) {
  const { status, stdout, stderr } = latent(cwd, [...args, "--json"], input);
  if (status !== 0) throw new Error(`latent ${args.join(" ")} exited with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Runs a line in a shell, in which `latent` is the built command. */
export function shell(cwd: string, line: string) {
  const env = { ...process.env, LATENT_DB: undefined, NODE: process.execPath, BIN: bin };
  const script = `set -e; latent() { "$NODE" "$BIN" "$@"; }\n${line}`;
  return spawnSync("sh", ["-c", script], { cwd, env, encoding: "utf8" });
}

/** Runs a program that imports the built library as "latent-lsa", and returns what it prints. */
export function program(
  code: string,
  { flags = [], before = "" }: { flags?: string[]; before?: string } = {},
) {
  const folder = scratch({ "program.mjs": code });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/latent-lsa"));
  const { status, stdout, stderr } = shell(folder, `${before}\n"$NODE" ${flags.join(" ")} program.mjs`);
  if (status !== 0 || stderr !== "") throw new Error(`The program exited with ${status}: ${stderr}`);
  return stdout;
}

/** The bytes of all the files directly in a folder, as text. */
export function bytesIn(folder: string) {
  return readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => readFileSync(join(folder, name), "latin1"))
    .join();
}
