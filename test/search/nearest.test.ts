import { expect, test } from "vitest";
import { withTeam } from "../../src/linalg/kernels/team.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { isApproximated, NearestFinder, ROUND } from "../../src/search/neighbours/nearest.js";
import { latent, latentJson, scratch } from "../support/cli.js";
import { jsonLines } from "../support/corpora.js";

const WANTED = 11;

function noise(rows, columns) {
  const random = uniformStream(1);
  return { rows, columns, values: new Float32Array(rows * columns).map(() => random() - 0.5) };
}

function nearest(vectors, approximate, threads) {
  return withTeam(threads, true, (team) => {
    const finder = new NearestFinder(vectors, { wanted: WANTED, approximate }, team, () => undefined);
    const lists = [];
    for (let first = 0; first < vectors.rows; first += ROUND) {
      const last = Math.min(vectors.rows, first + ROUND);
      const { width, documents } = finder.find(first, last);
      for (let place = first; place < last; place++) {
        const start = 2 * (place - first) * width;
        lists[finder.order[place]] = Array.from({ length: WANTED }, (_, i) => documents[start + 2 * i + 1]);
      }
    }
    return lists;
  });
}

// Noise in many dimensions has no neighbourhoods for a graph to follow, so the searches have to widen.
test.each([
  [5000, 16],
  [25_000, 64],
])(
  "of %i points in %i dimensions, the graph finds 98% of the nearest on any number of threads",
  (count, k) => {
    const [exact, found] = [nearest(noise(count, k), false, 2), nearest(noise(count, k), true, 2)];
    const shared = exact.flatMap((list, i) => list.filter((other) => found[i].includes(other)));
    expect(shared.length / (count * WANTED)).toBeGreaterThan(0.98);
    expect(nearest(noise(count, k), true, 1)).toEqual(found);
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
  const kept = Object.keys(exact.related).flatMap((id) =>
    idsOf(exact, id).map((other) => idsOf(found, id).includes(other)),
  );
  expect(kept.length).toBe(502_000);
  expect(kept.filter(Boolean).length / kept.length).toBeGreaterThan(0.98);
});

test("up to 50,000 documents, every pair is compared", () => {
  expect([50_000, 50_001].map((count) => isApproximated(count, 65))).toEqual([false, true]);
});
