import fc from "fast-check";
import { expect, test } from "vitest";
import { factsOf } from "../../src/explorer/page/conditions.js";
import { ids, indexOf } from "../support/corpora.js";

test("a chip's condition always matches its own document", async () => {
  const name = fc.constantFrom(
    "id",
    "ID",
    "Title",
    "title",
    "date",
    "a~b",
    " pad",
    "a.b",
    "n",
    "metadata.id",
  );
  const plain = fc.constantFrom(
    ...[
      '"quoted"',
      "'q'",
      "=x",
      "<b>",
      " padded ",
      "3/4/2020",
      "5/6/2020",
      "n.d.",
      "2015,2016",
      "007",
      "1e999",
      "a~*",
      "two\nlines",
    ],
    ...[7, 0.5, true],
  );
  const metadata = fc.dictionary(
    name,
    fc.oneof(plain, fc.array(plain, { maxLength: 2 }), fc.dictionary(name, plain, { maxKeys: 2 })),
  );
  const document = fc.record({ title: fc.constantFrom("", "A title"), metadata });
  const law = fc.asyncProperty(fc.array(document, { minLength: 1, maxLength: 4 }), async (documents) => {
    const index = await indexOf(documents.map((one, i) => ({ ...one, id: `d${i}`, text: "word" })));
    for (const hit of index.search("word").hits) {
      for (const { condition } of factsOf(hit.metadata, Infinity).filter((fact) => fact.condition))
        expect(ids(index.search("word", { where: condition })), condition).toContain(hit.id);
    }
  });
  await fc.assert(law, { seed: 1, numRuns: 60 });
});
