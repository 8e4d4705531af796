import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { FLAGS, reword } from "../../src/cli/wording.js";
import { MENTION } from "../../src/errors.js";
import { root } from "../support/cli.js";

const flags = createProgram().commands.flatMap(({ options }) =>
  options.flatMap(({ long, short }) => [long, short]),
);

/** The text of every string and template in the library's source. */
const texts = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".ts") && !path.startsWith(`cli${sep}`) && !path.includes(`page${sep}`))
  .flatMap((path) => {
    const found: string[] = [];
    const visit = (node) => {
      if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) found.push(node.text);
      ts.forEachChild(node, visit);
    };
    visit(ts.createSourceFile(path, readFileSync(join(root, "src", path), "utf8"), ts.ScriptTarget.Latest));
    return found;
  });

test("the library names no flag", () => {
  const named = texts.flatMap((text) => text.match(/(?<![\w-(])--?[a-z][\w-]*/g) ?? []);
  expect(named.filter((word) => flags.includes(word))).toEqual([]);
});

test("the command has words for each option and call that the library names", () => {
  const mentions = new Set(texts.flatMap((text) => text.match(MENTION) ?? []));
  expect(mentions).toContain("`prune`");
  // The command never passes these wrongly.
  const unreachable = ["`classes`", "`stopWords`"];
  expect([...mentions].filter((mention) => reword(mention) === mention).sort()).toEqual(unreachable);
});

test("each flag that it puts in exists", () => {
  expect([...FLAGS.values()].filter((flag) => !flags.includes(flag))).toEqual([]);
});

test.each([
  ["Lower `dimensions` or `maxTerms`.", "Lower -k or --max-terms."],
  ['Use `missing: "mean"`.', "Use --missing mean."],
  ["Add `matrix: true`, or `matrix: false`.", "Add --matrix, or --no-matrix."],
  ["Run `refit()`.", 'Run "latent refit".'],
  ['There is no id "`prune`".', 'There is no id "`prune`".'],
])("%s", (message, worded) => expect(reword(message)).toBe(worded));
