import { expect, test } from "vitest";
import { readJudgements, readQueries } from "../../src/sources/inputs.js";
import { readWordList } from "../../src/sources/word-list.js";
import { file, jsonLines } from "./support.js";

test.each([
  ["a.jsonl", jsonLines({ _id: "1", text: "heart attack" }, { qid: 2, Query: "graph" })],
  ["a.tsv", "1\theart attack\r\n2\tgraph\r\n"],
  ["header.tsv", "query\tqid\nheart attack\t1\ngraph\t2\n"],
  ["a.csv", "id;query\n1;heart attack\n2;graph\n"],
  [
    "topics",
    "<top>\n<num> Number: 001\n<title> Topic: heart\nattack\n<desc> no\n</top>\n<top><num>2</num><desc>graph</desc></top>",
  ],
  ["a.txt", "heart attack\n\ngraph\n"],
])("queries in %s", async (name, content) => {
  expect(await readQueries(file(name, content))).toEqual([
    { id: "1", text: "heart attack" },
    { id: "2", text: "graph" },
  ]);
});

test.each([
  ["1\ta\n1\tb\n", "DUPLICATE_ID"],
  ["1\ta\n2 b\n", "INVALID_INPUT"],
  ['{"id":1}', "INVALID_INPUT"],
  ["", "INVALID_INPUT"],
])("queries %j are refused", async (content, code) => {
  await expect(readQueries(file("a.txt", content))).rejects.toMatchObject({ code });
});

test.each([
  "query-id\tcorpus-id\tscore\nq1\t007\t2\nq1\td\t0\n",
  "score,corpus-id,query-id\n2,007,q1\n0,d,q1\n",
  "q1\t007\t2\r\nq1\td\t0",
  "q1 0 007 2\nq1  Q0  d  0\n",
])("judgements %j", async (content) => {
  const judged = new Map(Object.entries({ "007": 2, d: 0 }));
  expect(await readJudgements(file("qrels", content))).toEqual(new Map([["q1", judged]]));
});

test("a malformed judgement is named by its line", async () => {
  await expect(readJudgements(file("qrels", "q1 0 d 1\nq1 0 e high\n"))).rejects.toMatchObject({
    code: "INVALID_INPUT",
    message: expect.stringContaining("line 2"),
  });
});

test("a word list may have commas, quotes and comments", async () => {
  const list = '\uFEFF# mine\r\nthe, "and"\ndon\'t | a comment\nc#\nthe';
  expect(await readWordList(file("stop.txt", list))).toEqual(["the", "and", "don't", "c#"]);
});
