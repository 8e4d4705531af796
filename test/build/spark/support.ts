import { deserialize, serialize } from "node:v8";
import { expect } from "vitest";
import { Routed } from "../../../src/build/spark/dataset.js";
import { TASKS } from "../../../src/build/spark/tasks.js";
import { uniformStream } from "../../../src/linalg/matrix/random.js";

const clone = (value) => (Buffer.isBuffer(value) ? Buffer.from(value) : deserialize(serialize(value)));

/** A dataset in this process. Items are copied as they would be sent, and a shuffle delivers them last first. */
export class LocalDataset {
  constructor(compute) {
    this.partitions = async () => (this.kept ??= await compute());
  }

  #derive(change) {
    return new LocalDataset(async () => change(await this.partitions()));
  }

  map(task, shared) {
    expect(TASKS).toContain(task);
    return this.#derive(async (partitions) => {
      const results = partitions.map(() => []);
      for (const [i, items] of partitions.entries()) {
        for await (const result of task(items.map(clone).values(), clone(shared), i))
          results[i].push(
            result instanceof Routed ? new Routed(result.partition, clone(result.item)) : clone(result),
          );
      }
      return results;
    });
  }

  keep() {
    return this;
  }

  shuffle(count) {
    return this.#derive((partitions) => {
      const results = Array.from({ length: count }, () => []);
      for (const { partition, item } of partitions.flat().reverse()) results[partition].push(item);
      return results;
    });
  }

  coalesce(count) {
    return this.#derive((all) =>
      Array.from({ length: count }, (_, i) => all.filter((_, j) => j % count === i).flat()),
    );
  }

  async collect(limit) {
    return (await this.partitions()).flat().slice(0, limit);
  }

  sum(task, shared, { type }) {
    const total = new Float64Array(shared.length);
    for (const items of this.kept) {
      const [bytes] = task(items.values(), shared, 0);
      new type(Uint8Array.from(bytes).buffer).forEach((value, at) => (total[at] += value));
    }
    return type.from(total);
  }
}

/** Files by name, each a partition, in batches of 100 lines as the glue makes them. */
export function linesOf(files) {
  const partitions = Object.entries(files).map(([name, content]) => {
    const lines = content.split("\n");
    return Array.from({ length: Math.ceil(lines.length / 100) }, (_, i) =>
      Buffer.from(
        [JSON.stringify([`file:///${name}`, 0, 100 * i + 1]), ...lines.slice(100 * i, 100 * i + 100)].join(
          "\n",
        ),
      ),
    );
  });
  return new LocalDataset(() => partitions);
}

const NOTICE =
  "This message was checked by the harbour office before it left the building, and may be kept on file.";
const QUOTE =
  "Whoever sails beyond the lighthouse in winter should carry more rope than seems needful and twice as much fresh water. " +
  "The old pilots used to say that the sea forgives no shortage, and the widows of the coast have never contradicted them.";
const GERMAN = "der die und nicht mit auch eine sich dem oder aber wird".split(" ");

/**
 * Records with all that a fit decides from the corpus as a whole: a notice in many, a text that a few quote, a site's
 * name in the titles, another language in some, and many rare words of equal frequency.
 */
export function mixedRecords(count) {
  const random = uniformStream(7);
  const word = (number) => `w${[...String(number)].map((digit) => "bcdfghklmn"[digit]).join("")}a`;
  const sentence = (subject, others) => {
    const pick = (j) =>
      j % 3 === 1
        ? others[Math.floor(random() * others.length)]
        : word(
            j % 3 === 0 ? 1000 * subject + Math.floor(40 ** random()) : 9000 + Math.floor(900 ** random()),
          );
    return `${Array.from({ length: 12 }, (_, j) => pick(j) + (random() < 0.1 && j % 3 === 0 ? "s" : "")).join(" ")}.`;
  };
  return Array.from({ length: count }, (_, i) => {
    const others = i % 11 === 5 ? GERMAN : ["the", "and", "with", "that"];
    const own = Array.from({ length: 6 + (i % 5) }, () => sentence(i % 7, others)).join(" ");
    const text = i === 1 ? QUOTE : [own, i % 4 === 0 ? NOTICE : "", i % 40 === 3 ? QUOTE : ""].join("\n");
    return {
      id: `${["é", "z", "😀", "ｱ"][i % 4]}${(i * 7919) % 10007}`,
      title: `${word(i % 50)} — Harbour Gazette`,
      text,
    };
  });
}

const cosine = (a, b) => {
  const dot = (x, y) => x.reduce((sum, value, j) => sum + value * y[j], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
};

/** The five nearest of the first documents. `vectors` is a Map by id. */
export function neighboursIn(vectors) {
  const ids = [...vectors.keys()].sort();
  return ids.slice(0, 40).map((id) =>
    ids
      .map((other) => [other, cosine(vectors.get(id), vectors.get(other))])
      .sort((a, b) => b[1] - a[1])
      .slice(0, 5)
      .map(([other]) => other),
  );
}

export function expectSameValues(found, expected, tolerance = 1e-5) {
  expect(found.length).toBe(expected.length);
  expect(Math.max(...found.map((value, j) => Math.abs(value / expected[j] - 1)))).toBeLessThan(tolerance);
}
