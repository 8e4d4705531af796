import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { bin, latent, latentJson, root, scratch, writeFiles } from "../support/cli.js";
import { subjectDocuments } from "../support/corpora.js";

const SET_UP = JSON.parse(/```json\n([^]*?)```/.exec(readFileSync(join(root, "docs/agents.md"), "utf8"))![1])
  .mcpServers.notes;
const LINES = Array.from({ length: 900 }, (_, i) =>
  i === 599 ? "The albatross flew." : `Entry ${i} of the 𝒷ook on the tide.`,
);

/** The server as the manual sets it up, started in another folder. */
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
  const args = [bin, ...SET_UP.args.with(-1, join(folder, "latent.db"))];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: root }));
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

test("has four read-only tools, which leave the index as it is", async () => {
  const { folder, client, call } = await connected();
  const before = readFileSync(join(folder, "latent.db"));
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations!.readOnlyHint])).toEqual(
    ["search", "read", "similar", "topics"].map((name) => [name, true]),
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
