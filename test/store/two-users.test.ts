import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, chownSync, existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { bin, latent, latentJson, scratch } from "../support/cli.js";
import { jsonLines, subjectDocuments } from "../support/corpora.js";

const [FIRST, SECOND, GROUP] = [61001, 61002, 61000];
const as = (user: number, ...args: string[]) =>
  ["--reuid", user, "--regid", user, "--groups", GROUP, process.execPath, bin, ...args].map(String);

// Only the superuser can act as two others, and they must be able to read the built command.
describe.skipIf(spawnSync("setpriv", as(FIRST, "--version")).status !== 0)(
  "two users who share an index by a group",
  () => {
    function sharedIndex(mode: number) {
      const folder = scratch();
      latentJson(folder, ["index", "-"], jsonLines(subjectDocuments(300)));
      for (const [path, bits] of [
        [folder, 0o775],
        [join(folder, "latent.db"), mode],
      ] as const) {
        chownSync(path, FIRST, GROUP);
        chmodSync(path, bits);
      }
      return folder;
    }

    test.each([
      ["whose log the group may write", 0o660, GROUP],
      ["whose log is its maker's alone", 0o664, FIRST],
    ])("take turns, behind a writer %s", async (_, mode, logGroup) => {
      const cwd = sharedIndex(mode);
      const [log, locks] = ["wal", "shm"].map((suffix) => join(cwd, `latent.db-${suffix}`));
      const first = spawn("setpriv", as(FIRST, "index", "-"), { cwd });
      const firstEnd = once(first, "exit");
      await vi.waitFor(() => expect(existsSync(locks) && statSync(locks).gid).toBe(GROUP), 20_000);
      for (const path of [log, locks]) chownSync(path, FIRST, logGroup);
      expect(spawnSync("setpriv", as(SECOND, "search", "ship"), { cwd }).status).toBe(0);
      const second = spawn("setpriv", as(SECOND, "remove", "sea-0"), { cwd });
      const secondEnd = once(second, "exit");
      await new Promise((resolve) => setTimeout(resolve, 1500));
      expect(second.exitCode).toBeNull();
      first.stdin.end(jsonLines([{ id: "new", text: "ship" }]));

      expect([(await firstEnd)[0], (await secondEnd)[0]]).toEqual([0, 0]);
      expect(latentJson(cwd, ["check"]).documents).toBe(300);
      expect(["new", "sea-0"].map((id) => latent(cwd, ["show", id]).status)).toEqual([0, 1]);
    });

    test("an empty log that nobody uses blocks neither", () => {
      const cwd = sharedIndex(0o664);
      for (const suffix of ["wal", "shm"]) {
        writeFileSync(join(cwd, `latent.db-${suffix}`), new Uint8Array(suffix === "shm" ? 32768 : 0), {
          mode: 0o644,
        });
        chownSync(join(cwd, `latent.db-${suffix}`), FIRST, FIRST);
      }
      expect(spawnSync("setpriv", as(SECOND, "remove", "sea-0"), { cwd }).status).toBe(0);
      expect(readdirSync(cwd)).toEqual(["latent.db"]);
    });
  },
);
