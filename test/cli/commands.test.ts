import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "npyjs";
import { describe, expect, test } from "vitest";
import { latent, latentJson, scratch, writeFiles } from "../support/cli.js";
import { documentsOf, ids, jsonLines, NINE, openIndex } from "../support/corpora.js";

function nine(files = {}, more = []) {
  const folder = scratch({ "nine.jsonl": jsonLines([...NINE, ...more]), ...files });
  latentJson(folder, ["index", "nine.jsonl", "--weighting", "count", "--language", "none", "-k", "2"]);
  return folder;
}

test.each([
  [
    "search human computer --explain -n 3",
    (index) => index.search("human computer", { explain: true, limit: 3 }),
    /1\. c1.*\n.*\*human\* interface \*computer\*/,
  ],
  ["similar m2 m3", (index) => index.similar(["m2", "m3"]), /1\. m1/],
  ["related -n 1", (index) => index.related({ limit: 1 }), /^c1\n {2}0\.\d+ {2}c\d/],
  ["terms graph", (index) => index.terms("graph"), /minors/],
  ["project graph", (index) => index.project("graph"), /^0\.03\d+ 0\.62\d+\n$/],
  ["show c1", (index) => index.show("c1"), /human interface computer/],
  ["topics --assign", (index) => index.topics({ assign: true }), /2\tm4/],
  ["topics --raw", (index) => index.topics({ raw: true }), /- system/],
  ["info", (index) => index.info(), /Singular values[^]*elbow at[^]*Cumulative energy/],
  ["check", (index) => index.check(), /sound/],
])(
  "latent %s prints what the library returns, and lays it out for a person",
  async (command, call, layout) => {
    const folder = nine();
    const index = await openIndex(join(folder, "latent.db"));
    expect(latentJson(folder, command.split(" "))).toEqual(JSON.parse(JSON.stringify(await call(index))));
    expect(latent(folder, command.split(" ")).stdout).toMatch(layout);
  },
);

test("a -word need not be quoted", () => {
  expect(ids(latentJson(nine(), ["search", "graph", "-trees", "-n1"]))).toEqual(["m4"]);
});

test("a text can be piped to similar", () => {
  expect(ids(latentJson(nine(), ["similar"], "Graph minors: a survey"))[0]).toBe("m4");
});

test("a file of queries gives a TREC run, which eval scores", () => {
  const files = {
    "q.jsonl": jsonLines([{ _id: "q 1", text: '"zebra -graph' }]),
    "qrels.tsv": "query-id\tcorpus-id\tscore\nq 1\tmy note\t1\n",
  };
  const folder = nine(files, [{ id: "my note", text: "zebra" }]);
  const { stdout } = latent(folder, ["search", "--queries", "q.jsonl", "--mode", "keyword", "-n", "2"]);
  expect(stdout).toMatch(/^q%201 Q0 my%20note 1 [\d.]+ latent-keyword\nq%201 Q0 m2 2 /);
  expect(latentJson(folder, ["eval", "--queries", "q.jsonl", "--qrels", "qrels.tsv"]).keyword).toEqual({
    ndcg10: 1,
    map: 1,
    recall100: 1,
  });
});

test("ids that differ only in white space or its escapes stay apart in a run, which eval reads back", () => {
  const odd = { "a b": "zebra", "a%20b": "quokka", "a\u3000b": "wombat", "a\u00a0b": "lemur" };
  const folder = nine({ "q.txt": Object.values(odd).join("\n") }, documentsOf(odd));
  const run = latent(folder, ["search", "--queries", "q.txt", "--mode", "keyword"]).stdout.trim().split("\n");
  const written = run.map((line) => line.split(" ")[2]);
  expect(new Set(written).size).toBe(4);
  writeFiles(folder, {
    "trec.txt": written.map((id, i) => `${i + 1} 0 ${id} 1\n`).join(""),
    "beir.tsv": Object.keys(odd)
      .map((id, i) => `${i + 1}\t${id}\t1\n`)
      .join(""),
  });
  for (const qrels of ["trec.txt", "beir.tsv"]) {
    expect(latentJson(folder, ["eval", "--queries", "q.txt", "--qrels", qrels])).toMatchObject({
      keyword: { map: 1 },
      missingDocuments: 0,
    });
  }
});

test("a document cannot send commands to the terminal", () => {
  const folder = nine({}, [
    { id: "a\u001b[2J", title: "\u001b]0;x\u0007", text: "zebra \u001b[31m\u009b", "k\u001b": "\u001b" },
  ]);
  for (const command of [
    ["search", "zebra"],
    ["show", "a\u001b[2J"],
    ["topics", "--assign"],
  ]) {
    const { stdout } = latent(folder, command);
    expect([stdout.includes("a\ufffd[2J"), /[^\P{Cc}\n\t]/u.test(stdout)]).toEqual([true, false]);
  }
});

test.each([
  ["index missing.jsonl", 1, /missing\.jsonl/],
  ["index bad.jsonl", 1, /bad\.jsonl.*line 2/],
  ["index twice.jsonl", 1, /"a".*line 1.*line 2/],
  ["index empty.jsonl", 1, /no documents/],
  ["index good.jsonl --db nowhere/a.db", 1, /folder does not exist/],
  ["index good.jsonl -k 0", 2, /positive whole number/],
  ["index good.jsonl -k 2.5", 2, /positive whole number/],
  ["index good.jsonl --language xx", 2, /one of auto, none/],
  ["search word", 1, /no index/],
  ["refit", 1, /no index/],
  ["search", 2, /query/],
  ["frobnicate", 2, /unknown command/],
])("latent %s fails in a line or two, and leaves nothing behind", (command, status, message) => {
  const good = '{"id":"a","text":"word"}\n';
  const files = {
    "bad.jsonl": `${good}{oops\n${good}`,
    "empty.jsonl": "",
    "good.jsonl": good,
    "twice.jsonl": good + good,
  };
  const folder = scratch(files);
  const result = latent(folder, command.split(" "));
  expect(result).toMatchObject({ status, stdout: "", stderr: expect.stringMatching(message) });
  expect(result.stderr.trim().split("\n").length).toBeLessThanOrEqual(2);
  expect(readdirSync(folder)).toEqual(Object.keys(files));
});

describe("export", () => {
  const lines = (folder, name) => readFileSync(join(folder, name), "utf8").trimEnd().split("\n");

  test("the matrix comes with its ids and terms, and has the index's spectrum", () => {
    const folder = nine();
    latentJson(folder, ["export", "matrix", "--raw", "--out", "m.mtx"]);
    const [rows, terms] = [lines(folder, "m.ids.txt"), lines(folder, "m.terms.txt")];
    expect(lines(folder, "m.mtx")).toContain(`${rows.indexOf("c4") + 1} ${terms.indexOf("system") + 1} 2`);
    latentJson(folder, ["export", "matrix", "--out", "m.mtx"]);
    expect(latentJson(folder, ["svd", "m.mtx", "-k", "2"]).singularValues).toEqual([
      expect.closeTo(3.340884, 5),
      expect.closeTo(2.541701, 5),
    ]);
  });

  test("every format holds the same vectors, and no id becomes a formula", () => {
    const folder = nine({}, [{ id: "=1+1 x", text: "graph" }]);
    for (const extension of ["npy", "csv", "jsonl", "txt"])
      latentJson(folder, ["export", "documents", "--out", `v.${extension}`]);
    const vector = latentJson(folder, ["project", "graph"]).vector.map((value) => expect.closeTo(value, 6));
    const cells = (line, separator) => line.split(separator).map((cell, i) => (i > 0 ? Number(cell) : cell));
    expect(JSON.parse(lines(folder, "v.jsonl")[0])).toEqual({ id: "=1+1 x", vector });
    expect(cells(lines(folder, "v.csv")[1], ",")).toEqual([`"'=1+1 x"`, ...vector]);
    expect([lines(folder, "v.txt")[0], cells(lines(folder, "v.txt")[1], " ")]).toEqual([
      "10 2",
      ["=1+1%20x", ...vector],
    ]);
    const { shape, data } = parse(new Uint8Array(readFileSync(join(folder, "v.npy"))).buffer);
    expect([shape, [...data.slice(0, 2)], lines(folder, "v.ids.txt")[0]]).toEqual([
      [10, 2],
      vector,
      "=1+1 x",
    ]);
    expect(latentJson(folder, ["export", "terms", "--out", "t.txt"])).toMatchObject({ rows: 12, columns: 2 });
  });

  test("neither an input nor the index is written over", () => {
    const folder = nine();
    latentJson(folder, ["index", "nine.jsonl", "--db", "index.csv"]);
    expect(latent(folder, ["export", "documents", "--out", "nine.jsonl"]).status).toBe(1);
    expect(latent(folder, ["export", "documents", "--out", "index.csv", "--db", "index.csv"]).status).toBe(1);
    expect([lines(folder, "nine.jsonl")[0], latentJson(folder, ["check", "--db", "index.csv"]).ok]).toEqual([
      JSON.stringify(NINE[0]),
      true,
    ]);
  });
});

test.each(["index", "pca"])(
  "%s refuses a second --sheet, which would silently replace the first",
  (command) => {
    expect(latent(scratch(), [command, "waves.xlsx", "--sheet", "One", "--sheet", "Two"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("'One' already"),
    });
  },
);
