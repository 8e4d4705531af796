import { expect, onTestFinished, test } from "vitest";
import { LatentIndex, type NewDocument } from "../../src/index.js";
import type { MapPoint } from "../../src/topics/map/map.js";
import { corpus } from "../explorer/support.js";
import { randomWords } from "../support/corpora.js";

async function indexOf(documents: NewDocument[]) {
  const index = await LatentIndex.open(":memory:");
  onTestFinished(() => index.close());
  if (documents.length > 0) await index.add(documents, { language: "en" });
  return index;
}

const distance = (a: MapPoint, b: MapPoint) => Math.hypot(a.x - b.x, a.y - b.y);

test("points carry their topics, and topics lie apart", async () => {
  const index = await indexOf(corpus());
  const { points } = await index.map({ count: 3 });
  const { assignments } = await index.topics({ count: 3, assign: true });
  expect(new Map(points.map(({ id, topic }) => [id, topic]))).toEqual(
    new Map(assignments?.map(({ id, topic }) => [id, topic])),
  );
  for (const point of points) {
    const nearest = points.toSorted((a, b) => distance(a, point) - distance(b, point))[1];
    expect(nearest.topic).toBe(point.topic);
    expect(Math.max(Math.abs(point.x - 0.5), Math.abs(point.y - 0.5))).toBeLessThanOrEqual(0.5);
  }
});

test("the layout is the same whatever the topics, and random words show no clusters", async () => {
  const index = await indexOf(randomWords(400));
  const [two, { points }] = [await index.map({ count: 2 }), await index.map({ count: 6 })];
  expect(two.points.map(({ x, y }) => [x, y])).toEqual(points.map(({ x, y }) => [x, y]));
  const mean = (pairs: MapPoint[][]) => pairs.reduce((sum, [a, b]) => sum + distance(a, b), 0) / pairs.length;
  const pairs = points.flatMap((a) => points.map((b) => [a, b]));
  expect(mean(pairs.filter(([a, b]) => a.topic === b.topic))).toBeGreaterThan(0.8 * mean(pairs));
});

test("within one topic, alike documents lie together", async () => {
  const index = await indexOf(corpus().map((document) => ({ ...document, text: `${document.text} report` })));
  const { points } = await index.map({ count: 1 });
  const subject = ({ id }: MapPoint) => id.split("/")[0];
  const kept = points.filter(
    (point) =>
      subject(points.toSorted((a, b) => distance(a, point) - distance(b, point))[1]) === subject(point),
  );
  expect(points).toHaveLength(120);
  expect(kept.length).toBeGreaterThan(110);
});

test("the map does not depend on the order of arrival, nor on a caller's changes", async () => {
  const [first, second] = [await indexOf(corpus()), await indexOf(corpus().reverse())];
  (await first.map()).points.pop();
  expect(await second.map()).toEqual(await first.map());
});

test("a sample and documents without a place are reported", async () => {
  const index = await indexOf([...corpus(), { id: "odd", text: "xylophone" }]);
  expect(await index.map()).toMatchObject({ documents: 121, unplaced: 1, sampled: false });
  const sample = await index.map({ limit: 30, count: 3 });
  expect(sample).toMatchObject({ sampled: true, points: { length: 30 } });
  expect(new Set(sample.points.map(({ topic }) => topic)).size).toBe(3);
  expect((await index.map({ limit: 1 })).points).toMatchObject([{ x: 0.5, y: 0.5 }]);
  expect((await index.topicShares("odd")).topics).toEqual([]);
  await expect(index.map({ limit: 0 })).rejects.toMatchObject({ code: "INVALID_OPTION" });
});

test.each([0, 1, 2, 5])("%i identical documents give finite points", async (count) => {
  const index = await indexOf(
    Array.from({ length: count }, (_, i) => ({ id: `${i}`, text: "harbour tide" })),
  );
  const { points, unplaced } = await index.map();
  expect(points.filter(({ x, y }) => Number.isFinite(x + y))).toHaveLength(count - unplaced);
});

test("a document's shares sum to one and lead with its topic", async () => {
  const index = await indexOf([
    ...corpus(),
    { id: "mixed", text: "harbour sailor anchor tide violin piano" },
  ]);
  const { assignments } = await index.topics({ count: 3, assign: true });
  const topicOf = (id: string) => assignments?.find((one) => one.id === id)?.topic;
  const { topics } = await index.topicShares("mixed", { count: 3 });
  expect(topics.slice(0, 2).map(({ id }) => id)).toEqual([topicOf("sea/0"), topicOf("music/0")]);
  expect(topics.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1, 6);
});
