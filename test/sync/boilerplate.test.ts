import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { uniformStream } from "../../src/linalg/matrix/random.js";
import { pdf } from "../sources/support.js";
import { latent, scratch } from "../support/cli.js";
import { ids, indexOf, jsonLines, openIndex, SUBJECTS } from "../support/corpora.js";

const NOTICE = "Published by the Quarterly Gazette syndicate, which reserves every reprinting privilege.";

/** Five sentences on one subject. */
function abstracts(count: number, seed = 1) {
  const random = uniformStream(seed);
  return Array.from({ length: count }, (_, i) => {
    const [subject, words] = Object.entries(SUBJECTS)[i % 3];
    const sentence = () => `${Array.from({ length: 12 }, () => words[Math.floor(12 * random())]).join(" ")}.`;
    return {
      id: `${subject}-${seed}-${i}`,
      text: Array.from({ length: 5 }, sentence).join(" "),
    };
  });
}

const CLEAN = abstracts(60);
/** Every second document, whatever its subject, gets more text. */
const withMore = (more: (text: string, i: number) => string, documents = CLEAN) =>
  documents.map(({ id, text }, i) => ({ id, text: i % 2 ? more(text, i) : text }));
const NOTICED = withMore((text) => `${text} ${NOTICE}`);

const scores = (index, id: string) =>
  index.similar([id], { limit: 5 }).hits.map((hit) => [hit.id, hit.score.toFixed(3)]);

describe.each([
  ["a notice", NOTICED, "gazette"],
  [
    "a notice whose numbers and case vary",
    withMore((text, i) => `${text} ${i} ${i % 4 === 1 ? NOTICE.toUpperCase() : NOTICE}`),
    "gazette",
  ],
  [
    "a notice that starts with a different name each time",
    withMore(
      (text, i) =>
        `${text} Issue ${i.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}x is one that is ${NOTICE.replace(".", " in every country.")}`,
    ),
    "gazette",
  ],
  ["a sidebar of short lines", withMore((text) => `Home\nArchive\nGazette\nContact\n${text}`), "archive"],
  ["a signature", withMore((text) => `${text}\n-- \nThe Gazette desk`), "desk"],
  ["addresses", withMore((text, i) => `${text} https://gazette.test/archive/${i}`), "gazette"],
  [
    "a dated notice of any wording",
    withMore((text, i) => `${text} © 2020 Gazette ${"Xyz".repeat(i)}`),
    "gazette",
  ],
])("%s", (_, documents, word) => {
  test("changes neither the model nor the neighbours", async () => {
    const [index, clean] = [await indexOf(documents), await indexOf(CLEAN)];
    expect(index.info().terms).toBe(clean.info().terms);
    for (const { id } of CLEAN.slice(0, 4)) expect(scores(index, id)).toEqual(scores(clean, id));
    expect(JSON.stringify((await index.topics()).topics.map(({ terms }) => terms))).not.toContain(word);
  });

  test("stays stored, and is found by keyword", async () => {
    const index = await indexOf(documents);
    const holders = documents.filter((_, i) => i % 2);
    expect(index.show(holders[0].id).text).toBe(holders[0].text);
    const found = ids(index.search(word, { mode: "keyword", limit: 60 }));
    expect(found.sort()).toEqual(ids({ hits: holders }).sort());
    expect(found).toEqual(expect.arrayContaining(ids(index.search(word, { limit: 3 }))));
  });
});

test("a setting keeps it in the model, until it is changed", async () => {
  const index = await indexOf(NOTICED, { boilerplate: "keep" });
  const rareTerms = () => index.search("gazette", { mode: "semantic" }).rareTerms;
  await index.refit();
  expect(rareTerms()).toEqual([]);
  await index.refit({ boilerplate: "omit" });
  expect(rareTerms()).toEqual(["gazette"]);
});

test("copies score 1, however many there are and whatever notice they have", async () => {
  const copies = Array.from({ length: 12 }, (_, i) => ({ ...NOTICED[i % 2], id: `copy-${i}` }));
  const index = await indexOf([...NOTICED, ...copies, { id: "bare", text: CLEAN[1].text }]);
  for (const [id, count] of [
    [NOTICED[0].id, 6],
    [NOTICED[1].id, 7],
  ] as const)
    expect(index.similar([id], { minScore: 0.999 }).hits).toHaveLength(count);
});

test("a short answer that many people give is their own", async () => {
  const answers = CLEAN.map(({ id, text }) => ({
    id,
    text: `The waiting room was far too crowded and noisy for us. ${text.slice(0, 30)}`,
  }));
  const report = await (await openIndex()).add(answers);
  expect(report.boilerplate).toBeUndefined();
});

test.each([
  ["alike in length", () => 1],
  ["long and short", (i) => (i % 8 < 4 ? 1 : 3)],
])(
  "one of a few sentences that is a large part of its records is their content: %s",
  async (_, sentences) => {
    const endings = [
      "replacing the swollen battery",
      "resetting the expired password",
      "reinstalling the printer driver",
      "refunding the duplicate invoice",
    ];
    const tickets = abstracts(200).map(({ id, text }, i) => ({
      id,
      text: `${text.split(/(?<=\.) /, sentences(i)).join(" ")}\nThis was resolved by ${endings[i % 4]} at once.`,
    }));
    const index = await openIndex();
    expect((await index.add(tickets)).boilerplate).toBeUndefined();
    expect(index.project("battery password").rareTerms).toEqual([]);
  },
);

test("a sidebar that every page has stays out, though it is longer than the page", async () => {
  const sidebar = Array.from(
    { length: 30 },
    (_, i) => `Gazette section ${"xyz".repeat(i % 5)} ${"abcdef"[i % 6]}`,
  ).join("\n");
  const index = await indexOf(CLEAN.map(({ id, text }) => ({ id, text: `${sidebar}\n${text}` })));
  expect(index.project("gazette").rareTerms).toEqual(["gazette"]);
});

test("a document that many others quote stays what they are about", async () => {
  const [source] = abstracts(1, 2);
  const replies = abstracts(12, 3).map(({ id, text }) => ({ id, text: `${source.text}\n${text}` }));
  const index = await indexOf([
    ...abstracts(300),
    ...replies,
    source,
    { id: "copy", text: `${source.text} So it is.` },
  ]);
  expect(scores(index, "copy")[0]).toEqual([source.id, "0.990"]);
});

test("a sentence that opens many short records is their subject", async () => {
  const options = ["The waiting time for an appointment was far too long.", "Diagnosis: asthma.", NOTICE];
  const records = CLEAN.map(({ id, text }, i) => ({ id, text: `${options[i % 3]}\n${text}` }));
  expect((await (await openIndex()).add(records)).boilerplate).toBeUndefined();
});

test.each([
  "TEXT. (C) 2015 Harbour Press Ltd. All rights reserved.",
  "TEXT © 2015 Harbour Press",
  "TEXT. © Author(s) (or their employer(s)) 2019. No commercial re-use. Published by Harbour.",
  "TEXT. Copyright © Harbour Society 2020.",
  "© 2015 Harbour Press B.V.TEXT.",
  "© 2015 Harbour & Sons, Ltd TEXT.",
  "Seen. © 2015 Harbour Press Ltd. TEXT.",
])("a notice is known by its shape, and the text beside it stays: %s", async (form) => {
  const index = await indexOf(CLEAN);
  const text = "Bake the bread in an oven with some butter";
  expect(index.project(form.replace("TEXT", text)).vector).toEqual(index.project(text).vector);
});

test("the sign after a product's name starts no notice", async () => {
  const index = await indexOf(CLEAN);
  expect(index.project("Drawn with Plotter © 2020 ship and sailor").vector).toEqual(
    index.project("ship sailor").vector,
  );
});

test("a new document and a loose text lose it too, and a refit equals a fresh build", async () => {
  // The model has the notice's words from here.
  const others = ["Gazette and syndicate", "A syndicate's gazette"].map((text) => ({ id: text, text }));
  const index = await indexOf([...NOTICED, ...others]);
  const twin = { id: "twin", text: `${CLEAN[0].text} ${NOTICE}` };
  expect((await index.add([twin])).refitted).toBe(false);
  expect(scores(index, "twin")[0]).toEqual([CLEAN[0].id, "1.000"]);
  expect(index.project(twin.text)).toEqual(index.project(CLEAN[0].text));

  // With only two holders left, the notice is text again.
  const gone = NOTICED.filter((_, i) => i % 2).slice(1);
  await index.remove(gone.map(({ id }) => id));
  await index.refit();
  const fresh = await indexOf([...NOTICED.filter((document) => !gone.includes(document)), ...others, twin]);
  expect(index.info().singularValues).toEqual(fresh.info().singularValues);
  expect(await index.related()).toEqual(await fresh.related());
  expect(index.search("privilege", { mode: "semantic" }).rareTerms).toEqual([]);
});

test("a running header repeats within one file", async () => {
  const pages = abstracts(12).map(({ text }, i) => [`Gazette ${i + 1}`, ...text.split(/(?<=\.) /)]);
  const folder = scratch({ "report.pdf": pdf(pages) });
  const index = await openIndex();
  await index.sync([join(folder, "report.pdf")]);
  expect(index.search("gazette", { mode: "semantic" }).rareTerms).toEqual(["gazette"]);
  expect(index.search("gazette").hits).toHaveLength(1);
});

test("the command says what it left out", () => {
  const { stdout } = latent(scratch({ "a.jsonl": jsonLines(NOTICED) }), ["index", "a.jsonl"]);
  expect(stdout).toMatch(/30 documents.*Published by the Quarterly Gazette/);
});
