import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { packDocuments } from "../../src/build/threads/transport.js";
import { LatentError } from "../../src/index.js";
import { Heap } from "../../src/linalg/kernels/heap.js";
import { Team } from "../../src/linalg/kernels/team.js";
import { Remote } from "../../src/workers/remote.js";

function remote(script, data?) {
  const worker = new Remote(script, data);
  onTestFinished(() => worker.close());
  return worker;
}

test.each([
  ["alone", 1, 0],
  ["on the calling thread", 2, 0],
  ["on a worker", 2, 1],
])("a kernel's trap %s is the cause, and the team goes on", async (_, threads, faulty) => {
  const [team, heap] = [new Team(threads), new Heap(0)];
  onTestFinished(() => team.close());
  const parts = [64, 64].map((address, part) => [part === faulty ? 2 ** 31 : address, 16]);
  await setTimeout(300);
  // Workers take parts from the back, and have this long to do so.
  const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200 * faulty);
  expect(() => team.run(heap, "keepEmphasised", parts, pause)).toThrow(
    expect.objectContaining({
      code: "INTERNAL",
      cause: expect.objectContaining({
        name: "RuntimeError",
        message: expect.stringMatching(/out of bounds/),
      }),
    }),
  );
  expect(() =>
    team.run(heap, "keepEmphasised", [
      [64, 16],
      [64, 16],
    ]),
  ).not.toThrow();
});

test("a worker's exception is the cause, and the worker goes on", async () => {
  const worker = remote("tasks.worker.cjs");
  const ship = packDocuments([7], [{ id: "a", title: "", text: "ship", metadata: "{}", locator: null }]);
  const [failed, answered] = [null, ship].map((input) => worker.call({ task: "analyse", input }));
  await expect(failed).rejects.toMatchObject({ code: "INTERNAL", cause: { name: "TypeError" } });
  expect([...(await answered).owners]).toEqual([7]);
});

test("a LatentError keeps its class and its code across threads", async () => {
  const error = await remote("jobs.worker.cjs", { path: "nowhere.db", options: { create: false } })
    .call({ name: "check", values: [], flags: new Int32Array(2) })
    .catch((thrown) => thrown);
  expect([error instanceof LatentError, error.code]).toEqual([true, "INDEX_MISSING"]);
});

test("a worker that cannot start, or that ends, fails its calls", async () => {
  const missing = remote("missing.cjs");
  for (let call = 0; call < 2; call++)
    await expect(missing.call(0)).rejects.toMatchObject({
      code: "INTERNAL",
      cause: { code: "MODULE_NOT_FOUND" },
    });
  const closed = remote("tasks.worker.cjs");
  await closed.close();
  await expect(closed.call(0)).rejects.toMatchObject({ code: "INTERNAL" });
});
