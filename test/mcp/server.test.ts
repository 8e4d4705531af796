import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { latent, latentJson, root, scratch, writeFiles } from "../support/cli.js";
import { subjectDocuments } from "../support/corpora.js";

const LINES = Array.from({ length: 900 }, (_, i) =>
  i === 599 ? "The albatross flew." : `Entry ${i} of the 𝒷ook on the tide.`,
);

/** The server with the set-up that it prints, started in another folder and with no PATH. */
async function connected() {
  const folder = scratch({
    ...Object.fromEntries(
      subjectDocuments(60).map(({ id, text, metadata }) => [
        `notes/${id}.md`,
        `---\nsubject: ${metadata.subject}\nlong: ${"x".repeat(5000)}\n---\n${text}`,
      ]),
    ),
    "notes/log.txt": LINES.join("\n"),
    "secret.txt": "not indexed",
  });
  latentJson(folder, ["index", "notes"]);
  const client = new Client({ name: "test", version: "1" });
  const setUp = JSON.parse(latent(folder, ["mcp", "--print-config"]).stdout).mcpServers.latent;
  await client.connect(new StdioClientTransport({ ...setUp, cwd: root, env: { PATH: "" } }));
  onTestFinished(() => client.close());
  const raw = (name: string, input = {}) => client.callTool({ name, arguments: input });
  const call = async (name: string, input = {}) => {
    const { content, structuredContent, isError } = await raw(name, input);
    expect(isError, content[0].text).toBeFalsy();
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    return JSON.parse(content[0].text);
  };
  return { folder, client, raw, call };
}

test("has five read-only tools, which leave the index as it is", async () => {
  const { folder, client, call } = await connected();
  const before = readFileSync(join(folder, "latent.db"));
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations!.readOnlyHint])).toEqual(
    ["search", "list", "read", "similar", "topics"].map((name) => [name, true]),
  );
  const { topics } = await call("topics", { count: 3, where: "id!=notes/log.txt" });
  expect(topics.map(({ size }) => size)).toEqual([20, 20, 20]);
  expect(topics[0].documents[0].path).toBe(join(folder, topics[0].documents[0].id));
  for (const like of [{ id: "notes/sky-2.md" }, { text: "comet orbit" }])
    expect((await call("similar", { ...like, limit: 3 })).hits.map(({ metadata }) => metadata)).toEqual(
      Array(3).fill({ subject: "sky" }),
    );
  expect(readFileSync(join(folder, "latent.db")).equals(before)).toBe(true);
});

test("a hit has its path and line, from which its passage can be read", async () => {
  const { folder, call } = await connected();
  const { hits, notes } = await call("search", { query: "albatros flw" });
  const [{ id, path, line, start, end }] = hits;
  expect([path, line, notes.length > 0]).toEqual([join(folder, "notes/log.txt"), 600, true]);
  for (const place of [{ id: path, line }, { id: `${id}:${line}` }, { id, start, end }]) {
    const passage = await call("read", place);
    expect(passage.text).toContain("albatross");
    expect(passage.text.split("\n")[0]).toBe(LINES[passage.line - 1]);
  }
});

test("answers are bounded, and a long document is read in parts", async () => {
  const { call } = await connected();
  const found = await call("search", { query: "ship bread comet", limit: 1000 });
  expect(found.hits).toHaveLength(25);
  expect(JSON.stringify(found).length).toBeLessThan(20_000);
  const parts: string[] = [];
  for (let start: number | undefined = 0; start !== undefined;) {
    const { text, next } = await call("read", { id: "notes/log.txt", start });
    [start] = [next, parts.push(text)];
  }
  expect([parts.length, parts.join("")]).toEqual([3, LINES.join("\n")]);
});

test("lists, pages and counts documents", async () => {
  const { folder, call } = await connected();
  const page = { where: "subject=sea", sort: "-id", facets: ["subject"], offset: 1, limit: 1 };
  const counts = { total: 20, facets: { subject: [{ value: "sea", documents: 20 }] } };
  const path = join(folder, "notes/sea-6.md");
  expect(await call("list", page)).toMatchObject({ documents: [{ id: "notes/sea-6.md", path }], ...counts });
  expect(await call("search", { query: "subject:sea", ...page })).toMatchObject({
    hits: [{ path }],
    ...counts,
  });
});

test("reads a note's own lines, until its file changes", async () => {
  const { folder, call } = await connected();
  const note =
    "---\ntags: [a]\n---\n# Plan\n\n- [x] ~~Call~~ [Ada](ada.md)\n  - `npm test`\n\n[ref]: https://example.org\n";
  writeFiles(folder, { "notes/plan.md": note });
  latentJson(folder, ["index"]);
  expect(await call("read", { id: "notes/plan.md" })).toMatchObject({ text: note, markup: true, line: 1 });
  const { start } = await call("read", { id: "notes/log.txt", line: 600 });
  expect((await call("read", { id: "notes/log.txt", start: start + 3, end: start + 5 })).text).toMatch(
    /^Entry.*tide\.\n$/,
  );
  writeFiles(folder, { "notes/plan.md": "A secret." });
  const { text, markup } = await call("read", { id: "notes/plan.md" });
  expect([markup, text]).toEqual([undefined, expect.stringMatching(/Plan\s+\[✓\] ~~Call~~ Ada/)]);
});

test("a mistake is an answer that names it, and no other file can be read", async () => {
  const { folder, raw, call } = await connected();
  for (const [name, input, message] of [
    ["read", { id: join(folder, "secret.txt") }, /no document/],
    ["search", { query: "ship", where: "colour=red" }, /fields are: .*subject/],
    ["search", {}, /query/],
    ["search", { query: "ship", filter: "a=b" }, /filter/],
    ["similar", {}, /id or a text/],
  ] as const)
    expect(await raw(name, input)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringMatching(message) }],
    });
  expect((await call("search", { query: "ship" })).hits).toHaveLength(10);
});

test("marks weak hits, says when no hit is strong, and can leave them out", async () => {
  const { call } = await connected();
  const query = "ship insurance premiums";
  const { hits, notes } = await call("search", { query });
  expect([hits.length, hits.every(({ weak }) => weak)]).toEqual([10, true]);
  expect(notes).toEqual(["No document answers this well.", "Not in any document: insurance, premiums"]);
  expect((await call("search", { query, minRelevance: 0.3 })).hits).toEqual([]);
});

test("follows the index as it changes", async () => {
  const { folder, call } = await connected();
  expect((await call("search", { query: "walrus", mode: "keyword" })).hits).toEqual([]);
  writeFiles(folder, { "notes/new.md": "A walrus." });
  await expect
    .poll(async () => (await call("search", { query: "ship" })).notes, { timeout: 20_000 })
    .toEqual([expect.stringMatching(/behind.*notes\/new\.md/)]);
  latentJson(folder, ["index"]);
  expect((await call("search", { query: "ship" })).notes).toBeUndefined();
  expect((await call("search", { query: "walrus" })).hits[0].id).toBe("notes/new.md");
});

test("ends with its input, and says so if there is no index", () => {
  const folder = scratch({ "a.md": "ship" });
  expect(latent(folder, ["mcp"])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("no index"),
  });
  latentJson(folder, ["index", "a.md"]);
  expect(latent(folder, ["mcp"])).toMatchObject({ status: 0, stdout: "", stderr: "" });
});
