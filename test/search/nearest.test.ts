import { expect, test } from "vitest";
import { withTeam } from "../../src/linalg/kernels/team.js";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { isApproximated, NearestFinder, ROUND } from "../../src/search/neighbours/nearest.js";

const [COUNT, K, WANTED] = [5000, 16, 11];
const random = uniformStream(1);
const vectors = { rows: COUNT, columns: K, values: new Float32Array(COUNT * K).map(() => random() - 0.5) };

function nearest(approximate, threads) {
  return withTeam(threads, true, (team) => {
    const finder = new NearestFinder(vectors, { wanted: WANTED, approximate }, team, () => undefined);
    const lists = [];
    for (let first = 0; first < COUNT; first += ROUND) {
      const last = Math.min(COUNT, first + ROUND);
      const { width, documents } = finder.find(first, last);
      for (let place = first; place < last; place++) {
        const start = 2 * (place - first) * width;
        lists[finder.order[place]] = Array.from({ length: WANTED }, (_, i) => documents[start + 2 * i + 1]);
      }
    }
    return lists;
  });
}

test("the graph finds 98% of the exact nearest, and the same on any number of threads", () => {
  const [exact, found] = [nearest(false, 2), nearest(true, 2)];
  const shared = exact.flatMap((list, i) => list.filter((other) => found[i].includes(other)));
  expect(shared.length / (COUNT * WANTED)).toBeGreaterThan(0.98);
  expect(nearest(true, 1)).toEqual(found);
});

test("up to 50,000 documents, every pair is compared", () => {
  expect([50_000, 50_001].map((count) => isApproximated(count, 65))).toEqual([false, true]);
});
