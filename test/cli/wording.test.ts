import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { commandWording, FLAGS } from "../../src/cli/wording.js";
import { mention, setMentionFormatter, formatMentions } from "../../src/mentions.js";
import { latentJson, root, scratch } from "../support/cli.js";

const flags = createProgram().commands.flatMap(({ options }) =>
  options.flatMap(({ long, short }) => [long, short]),
);

/** Every string and template in the library's source. */
const literals = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".ts") && !path.startsWith(`cli${sep}`) && !path.includes(`page${sep}`))
  .flatMap((path) => {
    const found = [];
    const visit = (node) => {
      if (ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node)) found.push(node);
      ts.forEachChild(node, visit);
    };
    visit(
      ts.createSourceFile(path, readFileSync(join(root, "src", path), "utf8"), ts.ScriptTarget.Latest, true),
    );
    return found;
  });

function inCommand(message) {
  setMentionFormatter(commandWording());
  return formatMentions(message);
}

test("the library names no flag, and builds none", () => {
  // This file builds the flags of spark-submit.
  const own = literals.filter((node) => !node.getSourceFile().fileName.endsWith("submit.ts"));
  const named = own.flatMap(({ text }) => text.match(/(?<![\w-(])--?[a-z][\w-]*|(?<= )--$/g) ?? []);
  expect(named.filter((word) => flags.includes(word) || word === "--")).toEqual([]);
});

test("the command has words for each option and call that the library names", () => {
  const names = literals
    .filter(({ parent }) => ts.isCallExpression(parent) && parent.expression.getText() === "mention")
    .map(({ text }) => text);
  expect(names).toContain("prune");
  // The command never passes this one wrongly.
  const unworded = names.filter((name) => !/^(-|"latent )/.test(inCommand(mention(name))));
  expect(unworded.sort()).toEqual(["classes"]);
});

test("each flag that it puts in exists", () => {
  expect([...FLAGS.values()].filter((flag) => !flags.includes(flag))).toEqual([]);
});

test.each([
  ["dimensions", "-k"],
  ['missing: "mean"', "--missing mean"],
  ["matrix: true", "--matrix"],
  ["matrix: false", "--no-matrix"],
  ["sync()", '"latent index"'],
])("%s is worded as %s", (name, words) => expect(inCommand(mention(name))).toBe(words));

describe("the user's own text is never taken for an option", () => {
  test("in a warning", () => {
    const folder = scratch({ "t.csv": "a,b,my `label` column\n1,2,x\n2,1,y\n4,4,x\n" });
    expect(latentJson(folder, ["pca", "t.csv"]).warnings).toEqual([
      expect.stringContaining("my `label` column"),
    ]);
  });

  test("in an error from another thread, beside an option that is worded", () => {
    const binary = Uint8Array.from({ length: 3e6 }, (_, i) => (i * i) % 251);
    const folder = scratch({ "notes/a.txt": "Green tea", "notes/the `id` field.txt": binary });
    expect(latentJson(folder, ["index", "notes", "--threads", "2"]).skipped).toMatchObject([
      { reason: expect.stringMatching(/the `id` field.* --encoding,/) },
    ]);
  });
});
