import { expect, onTestFinished, test } from "vitest";
import { subjectDocuments } from "../support/corpora.js";
import { served } from "./support.js";

test("a fit reports its progress, and is dropped for a newer request once its client has left", async () => {
  const site = await served(subjectDocuments(12_000));
  onTestFinished(site.stop);
  const phase = async () => (await site.get("progress")).body.progress?.phase;
  const client = new AbortController();
  site.get("topics?count=30&stability=true", { signal: client.signal }).catch(() => undefined);
  await expect.poll(phase, { interval: 10, timeout: 30_000 }).toBe("resampling");
  client.abort();
  expect((await site.get("topics?count=3")).body.topics).toHaveLength(3);
  expect(await phase()).toBeUndefined();
  // Had it run to its end, its result would be kept, and asking again would fit nothing.
  site.get("topics?count=30&stability=true").catch(() => undefined);
  await expect.poll(phase, { interval: 10, timeout: 30_000 }).toBe("resampling");
});
