import { expect, test } from "vitest";
import { comparisonOf } from "../../src/corpus/conditions.js";
import { codeOf, ids, indexOf } from "../support/corpora.js";

const ODD = [
  'say "a" OR n>0',
  "WAR AND PEACE",
  "Cell (Cambridge)",
  "a) OR (n>0",
  "'t Hooft",
  "rock and roll",
  "OR",
];
const DOCUMENTS = [
  { id: "a.ts", tenant: "aB3x", version: "1.10", status: "open", n: 1, "(a) size": 1, "R and D": "yes" },
  { id: "a.test.ts", tenant: "Ab3X", version: "1.1", status: "pending", n: 9 },
  { id: "c.ts", tenant: "aB3x ", version: "2", status: "closed", n: 2, place: "Büro".normalize("NFD") },
].map((fields) => ({ ...fields, text: "invoice" }));

const passing = (index, where) =>
  ids(index.search("invoice", { where, limit: 20 }))
    .sort()
    .join(" ");

test.each([
  ['tenant="aB3x"', "a.ts"],
  ["tenant='Ab3X'", "a.test.ts"],
  ['tenant!="aB3x"', "a.test.ts c.ts"],
  ["tenant=ab3x", "a.test.ts a.ts c.ts"],
  ['version="1.10"', "a.ts"],
  ['place="Büro"', "c.ts"],
  ['tenant~"A*"', "a.test.ts"],
  ['tenant=""', ""],
  ['n<"10"', "a.test.ts a.ts c.ts"],
  ["id!~*.test.ts", "a.ts c.ts"],
  ["status!=closed AND n<5", "a.ts"],
  ["status!=closed and n<5", "a.ts"],
  ['status="closed" OR n>5', "a.test.ts c.ts"],
  ["n=9 OR status=open AND n=2", "a.test.ts"],
  ["(n=9 OR status=open) AND n<2", "a.ts"],
  ["((n=1))OR(n=2 AND(id~c*))", "a.ts c.ts"],
  ["n<5 AND (a) size=1", "a.ts"],
  ["status=open AND R and D=yes", "a.ts"],
])("%s", async (where, expected) => expect(passing(await indexOf(DOCUMENTS), where)).toBe(expected));

test.each([
  "status!=closed OR pending",
  "status!=closed, n<5",
  "status!=closed && n<5",
  "status!=closed n<5",
  "status!=closed AND",
  'status!="closed" n="5"',
  "status!=“closed”",
  "(status=open",
  "status!=open)",
  `${"(".repeat(500)}n=1${")".repeat(500)}`,
])("%.40s is refused", async (where) => {
  const index = await indexOf(DOCUMENTS);
  expect(codeOf(() => passing(index, where))).toBe("INVALID_OPTION");
});

test("a misspelt field after AND is named", async () => {
  const index = await indexOf(DOCUMENTS);
  expect(() => passing(index, "status!=closed and nn<5")).toThrow('"nn"');
});

test("any value can be asked for, in quotes or as the explorer writes it", async () => {
  const index = await indexOf(ODD.map((name, n) => ({ id: `d${n}`, text: "invoice", name, n })));
  ODD.forEach((name, n) => {
    expect(passing(index, `name="${name.replaceAll('"', '""')}"`)).toBe(`d${n}`);
    expect(passing(index, `(${comparisonOf("name", "=", name)})`)).toBe(`d${n}`);
    if (!name.includes(">")) expect(passing(index, `name=${name}`)).toBe(`d${n}`);
  });
});
