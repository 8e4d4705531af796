import { expect, test } from "vitest";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { CorpusWords } from "../../src/thesaurus/corpus-words.js";
import { englishWords, isEnglishWord } from "../../src/thesaurus/english.js";
import { decodeWordVectors, encodeWordVectors } from "../../src/thesaurus/word-vectors.js";

const cosine = (a, b) => a.reduce((sum, x, j) => sum + x * b[j], 0) / Math.hypot(...a) / Math.hypot(...b);

test.each([50, 192, 300])("relatives in %i dimensions have their float64 cosines within 0.04", (size) => {
  const random = uniformStream(size);
  const noise = () => Array.from({ length: size }, () => random() + random() + random() - 1.5);
  const base = noise();
  const words = Array.from("abcdefghijkl", (letter, i) => ({
    keys: [`word${letter}`],
    vector: noise().map((x, j) => base[j] + 0.3 * i * x),
    rarity: 5,
  }));
  const table = decodeWordVectors(encodeWordVectors(words));
  const corpus = new CorpusWords(table, () => [`\n${words.map(({ keys }) => keys[0]).join("\n")}\n`]);
  const relatives = corpus.meaningOf("worda", "worda")!.relatedWords();
  expect(relatives.length).toBeGreaterThan(3);
  for (const { keys, vector } of words) {
    const exact = cosine(base, vector);
    const found = relatives.find(({ term }) => term === keys[0]);
    if (found) expect(Math.abs(found.similarity - exact)).toBeLessThan(0.04);
    else expect(exact).toBeLessThan(0.54);
  }
  expect(corpus.meaningOf("other", "other")).toBeUndefined();
});

test("the word list has each of its words, the first and the last too, and no others", () => {
  const words = englishWords("x").trim().split("\n");
  expect(words.filter((word) => !isEnglishWord(word))).toEqual([]);
  expect(["xx0", "xzzz", "zzzzzz", "über", ""].filter(isEnglishWord)).toEqual([]);
});
