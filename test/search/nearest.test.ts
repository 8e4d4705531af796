import { expect, test } from "vitest";
import { isApproximated, NearestFinder, NEAREST_BATCH_SIZE } from "../../src/corpus/scoring/nearest.js";
import { withTeam } from "../../src/linalg/kernels/team.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { latent, latentJson, scratch } from "../support/cli.js";
import { documentsOf, indexOf, jsonLines, subjectDocuments } from "../support/corpora.js";

const K = 16;

function noise(points, copies) {
  const random = uniformStream(1);
  const distinct = new Float32Array(points * K).map(() => random() - 0.5);
  const values = new Float32Array(copies * distinct.length).map((_, at) => distinct[at % distinct.length]);
  return { rows: points * copies, columns: K, values };
}

/** The scores of each point's nearest. */
function nearest(vectors, options, threads) {
  return withTeam(threads, true, (team) => {
    const finder = new NearestFinder(vectors, options, team, () => undefined);
    const lists = [];
    for (let first = 0; first < vectors.rows; first += NEAREST_BATCH_SIZE) {
      const last = Math.min(vectors.rows, first + NEAREST_BATCH_SIZE);
      const { width, scores } = finder.find(first, last);
      for (let place = first; place < last; place++) {
        const start = 2 * (place - first) * width;
        lists[finder.order[place]] = Array.from({ length: options.wanted }, (_, i) => scores[start + 2 * i]);
      }
    }
    return lists;
  });
}

// Where all of a point's links lead to its copies, the graph falls apart, and only the check on a sample can tell.
test.each([
  [5000, 1, 11],
  [120, 50, 60],
])(
  "of %i points, %i times over, 98% of the %i nearest are found, on any number of threads",
  (points, copies, wanted) => {
    const vectors = noise(points, copies);
    const [exact, found] = [false, true].map((approximate) => nearest(vectors, { wanted, approximate }, 2));
    const asNear = found.flatMap((list, i) => list.filter((score) => score >= exact[i].at(-1)));
    expect(asNear.length / (vectors.rows * wanted)).toBeGreaterThan(0.98);
    expect(nearest(vectors, { wanted, approximate: true }, 1)).toEqual(found);
  },
);

test("past 50,000 documents, related says that it approximates, finds every copy, and repeats itself", () => {
  const random = uniformStream(1);
  const word = (number) => `w${[...String(number)].map((digit) => "bcdfghklmn"[digit]).join("")}`;
  const texts = Array.from({ length: 50_000 }, (_, i) =>
    Array.from({ length: 8 }, () => word(10 * (i % 40) + Math.floor(30 * random()))).join(" "),
  );
  const copied = Array.from({ length: 200 }, (_, i) => 247 * i);
  const folder = scratch({
    "all.jsonl": jsonLines([
      ...texts.map((text, i) => ({ id: `d${i}`, text })),
      ...copied.map((i) => ({ id: `copy${i}`, text: texts[i] })),
    ]),
  });
  latentJson(folder, ["index", "all.jsonl", "-k", "16"]);
  const [first, again] = ["2", "1"].map((threads) =>
    latent(folder, ["related", "--json", "--threads", threads]),
  );
  expect(again.stdout === first.stdout).toBe(true);
  expect(first.stderr).toContain("not every pair was compared");
  const [found, exact] = [JSON.parse(first.stdout), latentJson(folder, ["related", "--exact"])];
  expect([found.approximate, exact.approximate]).toEqual([true, undefined]);

  const idsOf = (result, id) => result.related[id].map((neighbour) => neighbour.id);
  for (const i of copied) {
    expect(idsOf(found, `d${i}`)).toContain(`copy${i}`);
    expect(idsOf(found, `copy${i}`)).toContain(`d${i}`);
  }
  // A neighbour that the graph misses is replaced by one that is nearly as alike.
  const total = (result) =>
    Object.values<{ score: number }[]>(result.related)
      .flat()
      .reduce((sum, { score }) => sum + score, 0);
  expect(total(found) / total(exact)).toBeGreaterThan(0.85);
  expect(total(found)).toBeLessThanOrEqual(total(exact));
});

test("among short texts, related and similar have the top ten of every pair's score", async () => {
  const random = uniformStream(2);
  const word = () =>
    `w${[...String(Math.floor(60 * random()))].map((digit) => "bcdfghklmn"[digit]).join("")}`;
  const documents = Array.from({ length: 2500 }, (_, i) => ({
    id: `d${i}`,
    text: Array.from({ length: 5 }, word).join(" "),
  }));
  const index = await indexOf(documents, { dimensions: 4 });
  const { related } = await index.related({ exact: true });
  const scores = (hits) => hits.slice(0, 10).map(({ score }) => expect.closeTo(score, 4));
  for (const { id } of documents.slice(0, 20)) {
    const every = scores(index.similar(id, { limit: documents.length }).hits);
    for (const hits of [related[id], index.similar(id).hits])
      expect(hits.map(({ score }) => score)).toEqual(every);
  }
});

test("up to 50,000 documents, every pair is compared", () => {
  expect([50_000, 50_001].map((count) => isApproximated(count, 65))).toEqual([false, true]);
});

test("a text of nothing but stop words is like its copy, and little like a text that has more", async () => {
  const others = subjectDocuments(400).map(({ id, text }) => ({ id, text: `it is what ${text}` }));
  const bare = documentsOf({ x: "It is what it is.", y: "it is what it is", z: "To be or not", empty: "" });
  const index = await indexOf([...others, ...bare]);
  const { related } = await index.related({ minScore: 0.5 });
  expect([related.x, related.z, related.empty]).toEqual([[{ id: "y", score: 1 }], [], []]);
  expect(index.similar("x", { minScore: 0.5 }).hits.map(({ id, score }) => [id, score])).toEqual([["y", 1]]);
});
