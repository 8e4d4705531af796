// Each step of the default ranking, by a pair of documents that only that step puts in their order.
import { expect, test } from "vitest";
import { documentsOf, indexOf, subjectDocuments } from "../support/corpora.js";

/** Words in fewer than five documents stay out of the model, so they count as keywords only. */
async function hitsAmong(texts, query, background = subjectDocuments(120)) {
  const index = await indexOf([...background, ...documentsOf(texts)], {
    dimensions: 3,
    minFrequency: 5,
    wordVectors: "none",
  });
  const { hits } = index.search(query, { limit: 200, explain: true });
  const none = { score: 0, explanation: { keyword: 0, latent: 0 } };
  return Object.fromEntries(Object.keys(texts).map((id) => [id, hits.find((hit) => hit.id === id) ?? none]));
}

test("keywords: of two documents in one place of the latent space, the one with the word wins", async () => {
  const { without, holder } = await hitsAmong(
    { without: "sailor anchor wombat", holder: "sailor anchor quokka" },
    "ship ocean tide quokka",
  );
  expect(holder.explanation.latent).toBeCloseTo(without.explanation.latent, 5);
  expect(holder.score).toBeGreaterThan(without.score + 0.1);
});

test("feedback: the best hit's subject beats another, though the query has no place in the latent space", async () => {
  const { same, other } = await hitsAmong(
    { best: "quokka ship ocean", other: "baker flour", same: "sailor anchor" },
    "quokka",
  );
  expect(same.explanation.keyword).toBe(0);
  expect(same.score).toBeGreaterThan(other.score + 0.2);
});

test("query expansion: sharing a rare word with the best hit beats having another rare word", async () => {
  const { sharer, other } = await hitsAmong(
    { best: "quokka marsupial ship", other: "sailor anchor wombat", sharer: "sailor anchor marsupial" },
    "quokka",
  );
  expect(sharer.explanation.latent).toBeCloseTo(other.explanation.latent, 5);
  expect(sharer.score).toBeGreaterThan(other.score + 0.02);
});

test("smoothing: a hit among good hits beats a better one among poor hits", async () => {
  // The documents on the sea are all good hits, and those on food are not.
  const background = subjectDocuments(120).map((document) =>
    document.metadata.subject === "sea" ? { ...document, text: `${document.text} tide tide tide` } : document,
  );
  const { alone, inCompany } = await hitsAmong(
    { alone: "quokka quokka baker", inCompany: "tide sailor anchor" },
    "tide ship quokka",
    background,
  );
  const own = ({ explanation }) => 0.3 * explanation.latent + 0.7 * explanation.keyword;
  expect(own(alone)).toBeGreaterThan(own(inCompany));
  expect(inCompany.score).toBeGreaterThan(alone.score);
});

test("kept leaders: in a small corpus, the best hit's neighbours do not overtake a holder of the word", async () => {
  const rival = { rival: `quokka ${"baker flour oven dough ".repeat(30)}` };
  const near = Array.from({ length: 5 }, (_, i) => [`near${i}`, "marsupial rottnest pouch ship ocean"]);
  const texts = {
    best: "quokka quokka marsupial rottnest pouch ship ocean",
    ...rival,
    ...Object.fromEntries(near),
  };
  const hits = await hitsAmong(texts, "quokka wallaby numbat bilby");
  expect(hits.rival.score).toBeGreaterThanOrEqual(hits.near0.score);
});
