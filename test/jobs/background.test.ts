import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { afterEach, describe, expect, test, vi } from "vitest";
import { tryApplication } from "../../scripts/try-application.mjs";
import { IndexHandle } from "../../src/jobs/handle.js";
import { JobThread } from "../../src/jobs/job-thread.js";
import { latent, program, root, scratch } from "../support/cli.js";
import { ids, indexOf, jsonLines, ON_THIS_THREAD, openIndex, subjectDocuments } from "../support/corpora.js";

afterEach(() => vi.restoreAllMocks());

const DOCUMENTS = subjectDocuments(1500);
const [FITTED, LATER] = [DOCUMENTS.slice(0, 1200), DOCUMENTS.slice(1200, 1330)];

/** Holds the next refit in the background between its fit and the write that installs it. */
function holdRefit() {
  const { run } = JobThread.prototype;
  const gates = {};
  const [fitted, released] = ["fit", "release"].map(
    (name) => new Promise((resolve) => (gates[name] = resolve)),
  );
  const spy = vi.spyOn(JobThread.prototype, "run").mockImplementation(async function (name, ...others) {
    const result = await run.call(this, name, ...others);
    if (name !== "fitAside") return result;
    spy.mockRestore();
    gates.fit();
    await released;
  });
  return { fitted, release: gates.release };
}

describe.each(["a file", "memory"])("an index in %s", (kind) => {
  const pathOf = () => (kind === "memory" ? ":memory:" : join(scratch(), "a.db"));

  test("is refitted in the background, and then equals a fresh build", async () => {
    const index = await indexOf(FITTED, {}, pathOf());
    expect(await index.add(LATER)).toMatchObject({ added: 130, refitted: false, refitting: true });
    expect(index.info().staleness.passages).toBe(130);
    await index.idle();
    const fresh = await indexOf([...FITTED, ...LATER]);
    expect([index.info(), index.search("ship oven")]).toEqual([fresh.info(), fresh.search("ship oven")]);
  });

  test("takes writes during a refit, which keeps them, and erases what they have removed", async () => {
    const index = await indexOf(
      [...FITTED, ...["a", "b"].map((id) => ({ id, text: "ship quokka" }))],
      {},
      pathOf(),
    );
    const { fitted, release } = holdRefit();
    await index.add(LATER);
    await fitted;
    await index.add([
      { id: "a", text: "ship wombat" },
      { id: "c", text: "oven wombat" },
    ]);
    await index.remove("b");
    await index.update("sea-0", { metadata: { seen: true } });
    expect(index.info().staleness.passages).toBe(134);
    release();
    await index.idle();
    expect([index.info().staleness.passages, (await index.check()).documents]).toEqual([4, 1332]);
    expect(ids(index.search("wombat quokka", { mode: "keyword" }))).toEqual(["a", "c"]);
    expect(index.list({ where: { seen: true } }).total).toBe(1);
    if (kind === "a file") expect(readFileSync(index.path, "latin1")).not.toContain("quokka");
  });

  test("keeps an edit of its topics that is made during a refit", async () => {
    const index = await indexOf(FITTED, {}, pathOf());
    const { fitted, release } = holdRefit();
    await index.add(LATER);
    await fitted;
    await index.editTopics({ keep: true, count: 3 });
    release();
    await index.idle();
    await index.add([{ id: "sea-new", text: "ship anchor tide" }]);
    expect(index.list({ where: "id~sea*", facets: ["topic"] }).facets.topic).toMatchObject([
      { documents: 445 },
    ]);
    expect((await index.check()).ok).toBe(true);
  });

  test("drops a refit that another has overtaken", async () => {
    const index = await indexOf(FITTED, {}, pathOf());
    const { fitted, release } = holdRefit();
    await index.add(LATER);
    await fitted;
    await index.add([], { dimensions: 3 });
    release();
    await index.idle();
    expect(index.info().dimensions).toBe(3);
  });

  test("answers from its last commit during a write, also one that fails", async () => {
    const index = await indexOf(FITTED.slice(0, 30), {}, pathOf());
    const seen = new Set();
    async function* documents() {
      for (const [i, document] of DOCUMENTS.slice(30).entries()) {
        if (i % 100 === 0) seen.add(await setImmediate(index.list().total));
        yield document;
      }
      throw new RangeError("The source has failed.");
    }
    await expect(index.add(documents())).rejects.toThrow(RangeError);
    expect([[...seen], index.info().documents]).toEqual([[30], 30]);
  });
});

test.each([
  ["topics", (index, options) => index.topics(options)],
  ["related", (index, options) => index.related(options)],
  ["duplicates", (index, options) => index.duplicates(options)],
  ["compareTopics", (index, options) => index.compareTopics([2, 3], options)],
  ["topicShares", (index, options) => index.topicShares("sea-0", options)],
  ["map", (index, options) => index.map({ limit: 200, ...options })],
  ["termsBy", (index, options) => index.termsBy("subject", options)],
  ["check", (index, options) => index.check(options)],
])(
  "%s lets the event loop turn, gives what the calling thread would, and can be aborted",
  async (_, call) => {
    const index = await indexOf(FITTED.slice(0, 300), {}, join(scratch(), "a.db"));
    const controller = new AbortController();
    const aborted = call(index, { signal: controller.signal });
    controller.abort(new RangeError("The client has left."));
    await expect(aborted).rejects.toThrow(RangeError);
    const result = call(index, {});
    expect(await Promise.race([result, setImmediate("turned")])).toBe("turned");
    expect(await result).toStrictEqual(await call(await openIndex(index.path, ON_THIS_THREAD), {}));
  },
);

test("an abort ends a write whose source has stalled, and an aborted export writes nothing", async () => {
  const folder = scratch();
  const index = await indexOf(FITTED, {}, join(folder, "a.db"));
  async function* stalled() {
    yield* DOCUMENTS.slice(1200);
    await new Promise(() => undefined);
  }
  await expect(index.add(stalled(), { signal: AbortSignal.timeout(300) })).rejects.toMatchObject({
    name: "TimeoutError",
  });
  const controller = new AbortController();
  const exporting = index.export("topics", join(folder, "a.csv"), { signal: controller.signal });
  controller.abort();
  await expect(exporting).rejects.toMatchObject({ name: "AbortError" });
  expect([index.info().documents, existsSync(join(folder, "a.csv"))]).toEqual([1200, false]);
});

test("a write takes its documents as they were at the call, leaves the queue on an abort, and is awaited by close", async () => {
  const index = await indexOf(FITTED, {}, join(scratch(), "a.db"));
  const [metadata, controller, order] = [{}, new AbortController(), []];
  void index.refit().then(() => order.push("refitted"));
  for (const tenant of ["a", "b"])
    void index.add([{ id: tenant, text: "ship", metadata: Object.assign(metadata, { tenant }) }]);
  index.remove("a", { signal: controller.signal }).catch(() => order.push("aborted"));
  controller.abort();
  await index.close();
  expect([order, (await openIndex(index.path)).show("a").metadata]).toEqual([
    ["aborted", "refitted"],
    { tenant: "a" },
  ]);
});

test("a job that reads on and on lets a write in, and answers for one version", async () => {
  const folder = scratch();
  const index = await indexOf(FITTED.slice(0, 90), {}, join(folder, "latent.db"));
  const handle = new IndexHandle(index.path, {});
  const writer = new JobThread(handle, { reads: false });
  const change = { kind: "remove", ids: ["sea-0"] };
  const write = writer.run("write", [{ change, options: {}, defersRefit: false }]);
  const end = performance.now() + 25_000;
  // The job ends only once it sees the removal, which it can only by having let go of the file.
  const documents = handle.read(({ reader }) => {
    while (reader.findDocument("sea-0") && performance.now() < end);
    return [reader.state.documents, [...reader.heads()].length];
  });
  expect([documents, (await write).result.warnings]).toEqual([[89, 89], []]);
  writer.retire();
  handle.session.close();
});

test("a job that runs again on a file too large to copy still lets a write in", async () => {
  const index = await indexOf(FITTED.slice(0, 90), {}, join(scratch(), "latent.db"));
  const handle = new IndexHandle(index.path, {});
  vi.spyOn(handle.session, "copy").mockReturnValue(undefined);
  let runs = 0;
  const documents = handle.read(({ reader }) => {
    reader.release();
    // The second write comes while the job holds its version.
    if (++runs > 1) reader.findDocument("sea-0");
    latent(dirname(index.path), ["index", "-"], `{"id":"new-${runs}","text":"ship"}\n`);
    return [...reader.heads()].length;
  });
  handle.session.close();
  await index.remove("sea-0");
  expect([documents, runs, (await index.check()).documents]).toEqual([91, 2, 91]);
});

test("standard input is read on a worker", () => {
  const folder = scratch({ "a.jsonl": jsonLines(FITTED) });
  const printed = program(
    `
    import { LatentIndex } from "latent-lsa";
    const index = await LatentIndex.open(":memory:");
    const { parse } = JSON;
    let parsed = 0;
    JSON.parse = (text) => ((parsed += Number(text.includes("sailor"))), parse(text));
    console.log((await index.sync("-")).added, parsed);`,
    { before: `exec < "${folder}/a.jsonl"` },
  );
  expect(printed.trim()).toBe("1200 0");
});

test.each([
  ["a small index", 150, 30, true],
  ["a small index that doubles", 150, 300, true],
  ["a tiny index", 60, 30, false],
  ["a bulk load", 150, 2500, false],
])("whether the refit of %s is left to the background", async (_, before, added, isLeft) => {
  const all = subjectDocuments(before + added);
  const { refitted, refitting = false } = await (await indexOf(all.slice(0, before))).add(all.slice(before));
  expect([refitted, refitting]).toEqual([!isLeft, isLeft]);
});

test("a failure in the background loses nothing, and is told", async () => {
  const index = await indexOf(FITTED, {}, join(scratch(), "a.db"));
  vi.spyOn(JobThread.prototype, "run").mockRejectedValueOnce(new Error("The disk is full."));
  await index.add(LATER);
  await expect(index.idle()).rejects.toThrow("disk is full");
  expect(await index.remove("sea-0")).toMatchObject({
    documents: 1329,
    warnings: [expect.stringContaining("disk is full")],
  });
  expect(await index.refit()).toMatchObject({ refitted: true, warnings: [] });
});

test("a refit in the background does not bring back a file that has been deleted", async () => {
  const index = await indexOf(FITTED, {}, join(scratch(), "a.db"));
  const { fitted, release } = holdRefit();
  await index.add(LATER);
  await fitted;
  rmSync(index.path);
  release();
  await index.idle();
  expect(existsSync(index.path)).toBe(false);
});

test("a program ends by itself, once its refit has", async () => {
  const { path } = await indexOf(FITTED, {}, join(scratch(), "a.db"));
  program(`
    import { LatentIndex } from "latent-lsa";
    const index = await LatentIndex.open(${JSON.stringify(path)});
    await index.topics();
    await index.add(${JSON.stringify(LATER)});`);
  expect((await openIndex(path)).info()).toMatchObject({ documents: 1330, staleness: { passages: 0 } });
});

test("the entry points for numbers load no SQLite", () => {
  const printed = program(`
    import { createRequire } from "node:module";
    import { truncatedSvd } from "latent-lsa/svd";
    import { pca } from "latent-lsa/tables";
    const rows = [[3, 0], [0, 4], [0, 0]];
    const results = [(await truncatedSvd(rows, { dimensions: 1 })).singularValues[0].toFixed(4), typeof (await pca(rows)).model];
    console.log(...results, Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes("sqlite")));`);
  expect(printed).toBe("4.0000 object false\n");
});

test("the manual's web server searches, filters, pages and takes edits", async () => {
  const folder = scratch();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/latent-lsa"));
  await expect(tryApplication(folder, process.execPath)).resolves.toBeUndefined();
});
