// What a word finds. Each case has a document that must be found, or must beat another.
import { describe, expect, test } from "vitest";
import { documentsOf, ids, indexOf, subjectDocuments } from "../support/corpora.js";

const among = (texts, options = {}) => indexOf([...subjectDocuments(30), ...documentsOf(texts)], options);
const byKeyword = (index, query, options = {}) =>
  ids(index.search(query, { mode: "keyword", exact: true, ...options }));
const marked = ({ snippet, highlights }) => highlights.map((span) => snippet.slice(...span));

test.each([
  [
    "en",
    "Call fetchInvoiceTotals first.",
    ["fetchInvoiceTotals", "invoices", "fetch invoice totals"],
    "fetchInvoiceTotals",
  ],
  ["en", "Use an XMLParser here.", ["xml", "parser", "xmlparser"], "XMLParser"],
  ["en", "Hashed with sha256 twice.", ["sha", "256", "SHA-256"], "sha256"],
  ["en", "Send e-mails to us.", ["email", "e-mail"], "e-mails"],
  ["en", "Send e\u2011mail to us.", ["email", "e-mail"], "e\u2011mail"],
  ["en", "Your email was lost.", ["e-mail"], "email"],
  ["en", "Serum IL-6 rose.", ["IL6", "il-6"], "IL-6"],
  ["en", "It is B-tree-indexable.", ["btree"], "B-tree-indexable"],
  ["en", "Near l’hôpital today.", ["hôpital", '"hôpital"'], "l’hôpital"],
  ["de", "Die Größe ändern.", ["die Größe"], "Größe"],
  ["en", "A 🐛 in the export.", ["🐛"], "🐛"],
  ["en", "Well done 👍🏽", ["👍"], "👍🏽"],
  ["de", "Die Fahrradversicherung zahlt.", ["Versicherungen", "Fahrrad"], "Fahrradversicherung"],
  ["nl", "De fietsverzekering betaalt.", ["verzekering"], "fietsverzekering"],
  ["sv", "En cykelförsäkring betalar.", ["försäkringen"], "cykelförsäkring"],
  ["ko", "어제 도서관에서는 조용했다.", ["도서관", "도서관이"], "도서관에서는"],
  ["ko", "어제 책을 빌렸다.", ["책", "책이"], "책을"],
  ["ko", "고양이가 잔다.", ["고양이"], "고양이가"],
  ["ar", "ذهبت بالسيارة اليوم", ["سيارة", "السيارة"], "بالسيارة"],
  ["ar", "قلم وكتاب جديد", ["كتاب", "الكتاب"], "وكتاب"],
  ["he", "ישבנו ובספרייה קראנו", ["ספרייה", "הספרייה"], "ובספרייה"],
  ["zh", "請使⽤這個⼯具。", ["工具"], "⼯具"],
  ["zh", "他是校⻑。", ["校長"], "校⻑"],
])("in %s, %s is found by %j", async (language, text, queries, word) => {
  const index = await among({ wanted: text }, { language });
  for (const query of queries) {
    const { hits, corrections } = index.search(query, { mode: "keyword" });
    expect([query, hits[0]?.id, corrections]).toEqual([query, "wanted", []]);
    expect(marked(hits[0])).toEqual([word]);
  }
});

test("a short stem is found in a compound only beside a known word", async () => {
  const texts = { ice: "Schokoladeneis", price: "Kaufpreis", other: "Schokoladen und Eis" };
  expect(byKeyword(await among(texts, { language: "de" }), "Eis")).toEqual(["other", "ice"]);
});

test("a compound that the index lacks is found by its parts", async () => {
  const index = await among({ both: "Eine Versicherung für das Fahrrad" }, { language: "de" });
  expect(index.search("Fahrradversicherung")).toMatchObject({
    hits: { 0: { id: "both" } },
    unknownTerms: [],
  });
});

describe.each(["hybrid", "keyword"])("in %s mode, what was typed wins", (mode) => {
  test.each([
    ["__slots__", "Declare __slots__ on a class to save some memory.", "Slots keep logs. Drop unused slots."],
    ["use max_size now", "Now use max_size for that queue.", "Use the max size, now."],
    ["os.path", "Import os.path before the other modules.", "The path of the OS, a path."],
    ["log -p", "Run log -p to see each patch.", "The log of p, a log."],
    ["push --force", "Never run push --force on a shared branch.", "Push with force."],
    ["CD4+ cells", "The CD4+ cells were then counted.", "CD4- cells, CD4- cells."],
    ["age of the universe", "The universe expands ever faster.", "University fees at each university."],
    ["organ", "An organ needs a matched donor.", "The organization organized organic fairs."],
    ["connecting wires", "connecting wires", "connected wires"],
    ["connected wires", "connected wires", "connecting wires"],
  ])("%s", async (query, wanted, other) => {
    const index = await among({ other, wanted });
    expect(ids(index.search(query, { mode })).slice(0, 2)).toEqual(["wanted", "other"]);
  });
});

test("forms are still told apart after their counts have changed places, and one that has gone is erased", async () => {
  const index = await indexOf([
    ...subjectDocuments(200),
    ...documentsOf({ a: "universe", b: "universal universal" }),
  ]);
  await index.add(documentsOf({ c: "university ".repeat(5) }));
  await index.remove("b");
  expect(await index.add(documentsOf({ d: "universes" }))).toMatchObject({ refitted: false });
  const first = (word) => byKeyword(index, word)[0];
  expect(["universe", "university", "universes"].map(first)).toEqual(["a", "c", "d"]);
  expect(index.search("univ*").hits.length).toBeGreaterThan(0);
  expect(index.search("universa", { typing: true }).corrections).not.toContainEqual({
    word: "universa",
    used: "universal",
  });
});

test("names and parts change neither the model nor the counts that are reported", async () => {
  const [joined, apart] = await Promise.all(
    ["ship_oven e-mail --comet", "ship oven e mail comet"].map((text) => among({ a: text, b: text })),
  );
  expect(joined.info()).toEqual(apart.info());
});

test("a minority language's function words stay out of the model, and an English word spelt alike stays in", async () => {
  const spanish = Array.from({ length: 20 }, (_, i) => ({
    id: `es${i}`,
    text: `Los gatos de la casa que son para el niño con una pelota ${["roja", "verde"][i % 2]}`,
  }));
  const sons = Array.from({ length: 30 }, (_, i) => ({
    id: `en${i}`,
    text: "The son of the captain was on the ship",
  }));
  const index = await indexOf([...subjectDocuments(90), ...sons, ...spanish]);
  expect(index.project("los de la que para el con una son gatos").rareTerms).toEqual(
    "los de la que para el con una".split(" "),
  );
  expect(byKeyword(index, "para")).toHaveLength(10);
});
