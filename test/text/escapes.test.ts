import fc from "fast-check";
import { expect, test } from "vitest";
import { escapeField, escapeLine, unescapeField } from "../../src/text/escapes.js";

test("any text is one field, and comes back", () => {
  const piece = fc.constantFrom(
    ..."a % 25 20 %20 %0A %E3%80%80 %E3 %80 %C2%A0 %2F".split(" "),
    ..." \n\u3000\u00a0\ufeff\u0085",
  );
  const law = fc.property(fc.array(piece), (pieces) => {
    const text = pieces.join("");
    expect(escapeField(text)).not.toMatch(/[\s\p{Cc}]/u);
    expect(unescapeField(escapeField(text))).toBe(text);
  });
  fc.assert(law, { seed: 1, numRuns: 2000 });
});

test("a percent sign is escaped only where it could be misread", () => {
  const texts = ["a b", "a%20b", "100%", "a%2Fb", "100%25_pure"];
  expect(texts.map(escapeField)).toEqual(["a%20b", "a%2520b", "100%", "a%2Fb", "100%25_pure"]);
  expect(["a\nb", "a%0Ab", "a b%20"].map(escapeLine)).toEqual(["a%0Ab", "a%250Ab", "a b%20"]);
});
