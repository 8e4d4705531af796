import { describe, expect, test } from "vitest";
import { documentsOf, ids, indexOf } from "../support/corpora.js";

const KEYWORDS = { mode: "keyword", exact: true } as const;

test.each([
  ["tumor", "tumour"],
  ["organise", "organized"],
  ["tires", "tyres"],
  ["jewelry", "jewellery"],
  ["airplane", "aeroplane"],
  ["plow", "plough"],
  ["mouse", "mice"],
  ["1.5 bar", "1.5bar"],
  ["Müller", "Mueller"],
  ["Node.js", "nodejs"],
  ["25,000", "25000"],
  ["500 mg", "500mg"],
])("%s and %s find each other", async (a, b) => {
  for (const [query, text] of [
    [a, b],
    [b, a],
  ]) {
    const index = await indexOf(
      documentsOf({ wanted: `About ${text} today.`, other: "About a tour today." }),
    );
    expect(index.search(query, KEYWORDS).hits).toMatchObject([{ id: "wanted", weak: false }]);
  }
});

test.each([
  ["en", "tour", "tor"],
  ["en", "2.5", "25"],
  ["en", '"5 mg"', "0.5 mg"],
  ["vi", "má", "mã"],
])("in %s, %s does not find %s", async (language, query, text) => {
  const index = await indexOf(documentsOf({ other: `${text} xong` }), { language });
  expect(index.search(query, KEYWORDS).hits).toEqual([]);
});

test.each([
  ["zh", "猫", "我家的小猫很可爱"],
  ["vi", "truong", "trường"],
  ["vi", "hoà", "hòa"],
  ["tr", "kitap", "kitaplardan"],
  ["tr", "ankara", "Ankara'dan"],
  ["fi", "talo", "talossa"],
  ["hu", "ház", "házban"],
  ["da", "hund", "hundene"],
  ["hi", "लड़का", "लड़कों"],
])("in %s, %s finds %s", async (language, query, text) => {
  const index = await indexOf(documentsOf({ wanted: text, other: "xyz" }), { language });
  expect(ids(index.search(query, KEYWORDS))).toEqual(["wanted"]);
});

test.each([
  ["hi", "आज सुबह बाज़ार में बहुत भीड़ थी और हम सब्ज़ी खरीदने के लिए देर तक खड़े रहे।"],
  ["id", "Pagi ini pasar sangat ramai dan kami harus menunggu lama untuk membeli sayuran yang segar."],
])("%s is detected", async (language, text) => {
  const index = await indexOf(Array.from({ length: 20 }, (_, i) => ({ id: `${i}`, text: `${text} ${i}` })));
  expect(index.info().language).toBe(language);
});

test("a number is answered only as a whole", async () => {
  const texts = {
    same: "It cost 25000.",
    other: "It cost 45,000.",
    more: "It cost 1,025,000.",
    version: "Use 3.11.2.",
  };
  const index = await indexOf(documentsOf(texts));
  const strong = (query) => ids({ hits: index.search(query).hits.filter(({ weak }) => !weak) });
  expect(["25,000", "35,000", "3.11"].map(strong)).toEqual([["same"], [], ["version"]]);
});

describe("a correction", () => {
  const correctionOf = async (query: string, text: string, language: string) =>
    (await indexOf(documentsOf({ text }), { language })).search(query).corrections[0]?.used;

  test.each([
    ["vacation", "action vocation"],
    ["dessert", "desert"],
    ["cart", "cartography"],
    ["from Lisa", "list"],
    ["iphone", "phone"],
  ])("never replaces a real word or a short name: %s", async (query, text) => {
    expect(await correctionOf(query, text, "en")).toBeUndefined();
  });

  test.each([
    ["haus", "maus haut", undefined],
    ["gartn", "garten", "garten"],
    ["karten", "garten", undefined],
    ["gartnhau", "gartenhaus", undefined],
    ["gartnhauss", "gartenhaus", "gartenhaus"],
  ])("is cautious without a word list: %s among %s", async (query, text, used) => {
    expect(await correctionOf(query, text, "de")).toBe(used);
  });
});

describe("the operators of a query", () => {
  const drinks = () =>
    indexOf([
      { id: "tea", text: "Tea with lemon.", metadata: { tags: ["home"], year: 2019, author: "Ada Lee" } },
      { id: "milk", text: "Tea with milk.", metadata: { tags: ["work"], year: 2021 } },
      { id: "coffee", text: "Coffee with milk.", metadata: { tags: ["home", "work"], year: 2023 } },
      { id: "sql", text: "A column that is NOT NULL. See note:seven." },
    ]);

  test.each([
    ["lemon OR coffee", ["coffee", "tea"]],
    ['"with lemon" OR "coffee with"', ["coffee", "tea"]],
    ["tea AND milk", ["milk"]],
    ["tea NOT milk", ["tea"]],
    ["TEA NOT MILK", ["tea"]],
    ["milk NOT (tea OR lemon)", ["coffee"]],
    ["milk tag:home", ["coffee"]],
    ["milk -tag:home", ["milk"]],
    ["tea year:>2020", ["milk"]],
    ["author:lee", ["tea"]],
    ["year:2019 OR year:2023", ["coffee", "tea"]],
    ["column NOT NULL", ["sql"]],
    ["note:seven", ["sql"]],
  ])("%s finds %s", async (query, found) => {
    const { hits } = (await drinks()).search(query, KEYWORDS);
    expect([ids({ hits }).sort(), hits.some(({ weak }) => weak)]).toEqual([found, false]);
  });

  test("are words in lower case, in a sentence of capitals, and in a plain query", async () => {
    const index = await drinks();
    for (const query of ["tea not milk", "TEA WITH AND WITHOUT MILK"])
      expect(ids(index.search(query, KEYWORDS))).toHaveLength(3);
    expect(ids(index.search("tea not milk", KEYWORDS))[0]).toBe("milk");
    expect(ids(index.search("tea NOT milk", { ...KEYWORDS, plain: true }))[0]).toBe("milk");
  });
});
