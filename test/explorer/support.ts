import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LatentIndex, type NewDocument } from "../../src/index.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { bin } from "../support/cli.js";

export const SUBJECTS = {
  sea: "harbour sailor anchor tide vessel mast voyage captain reef cargo",
  farm: "barley tractor harvest orchard plough cattle meadow barn seed fence",
  music: "violin melody chorus rhythm piano concert tempo ballad flute opera",
};

export const MARKUP = '<img src="/icon.svg" onload="document.title = 1"><b>bold</b>';

/** Documents on three subjects that share no word, each with an id such as "sea/7". */
export function corpus(each: number = 40): NewDocument[] {
  const random = uniformStream(1);
  return Object.entries(SUBJECTS).flatMap(([subject, list]) => {
    const words = list.split(" ");
    return Array.from({ length: each }, (_, i) => ({
      id: `${subject}/${i}`,
      text: Array.from({ length: 12 }, () => words[Math.floor(random() * words.length)]).join(" "),
      metadata: { subject, year: 2000 + (i % 10) },
    }));
  });
}

/** Runs the built `latent serve` on a new index, which this process can read and write too. */
export async function served(documents: NewDocument[] = corpus()) {
  const folder = mkdtempSync(join(tmpdir(), "latent-"));
  const index = await LatentIndex.open(join(folder, "latent.db"));
  await index.add(documents, { language: "en" });
  const server = spawn(process.execPath, [bin, "serve", "--db", index.path, "--port", "0", "--json"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exit = once(server, "exit");
  const url: string = JSON.parse((await once(server.stdout, "data"))[0]).url;
  const get = async (path: string, options?: RequestInit) => {
    const response = await fetch(`${url}api/${path}`, options);
    return { status: response.status, body: JSON.parse(await response.text()) };
  };
  const stop = async () => {
    server.kill();
    await exit;
    index.close();
    rmSync(folder, { recursive: true });
  };
  return { folder, index, server, exit, url, get, stop };
}

export type Served = Awaited<ReturnType<typeof served>>;
