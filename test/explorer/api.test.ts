import { once } from "node:events";
import { readFileSync, renameSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { ROUTES } from "../../src/explorer/routes.js";
import { latent, root, scratch } from "../support/cli.js";
import { corpus, served, type Served } from "./support.js";

let site: Served;
beforeAll(async () => {
  site = await served([...corpus(), { id: "long", text: "harbour tide ".repeat(100) }]);
});
afterAll(() => site.stop());

/** Sends what `fetch` would not: any headers, a path as written, a body with GET. */
async function statusOf(path: string, headers: Record<string, string> = {}, body?: string) {
  const [response] = await once(request(site.url, { path, headers, agent: false }).end(body), "response");
  return response.resume().statusCode;
}

test.each([
  ["info", (index) => index.info()],
  ["fields", (index) => ({ fields: index.fields() })],
  [
    "search?q=tide&limit=3&mode=semantic&where=year>2003&where=year<2008&explain=true",
    (index) =>
      index.search("tide", { limit: 3, mode: "semantic", where: ["year>2003", "year<2008"], explain: true }),
  ],
  ["document?id=sea/1", (index) => index.show("sea/1")],
  [
    "previews?id=sea/1&id=long",
    (index) => ({
      documents: [
        index.show("sea/1"),
        { ...index.show("long"), text: `${index.show("long").text.slice(0, 240)}…` },
      ],
    }),
  ],
  ["similar?id=sea/1&id=sea/2&limit=4", (index) => index.similar(["sea/1", "sea/2"], { limit: 4 })],
  ["terms?q=violin&limit=5", (index) => index.terms("violin", { limit: 5 })],
  [
    "topics?count=3&terms=4&documents=2&by=year",
    (index) => index.topics({ count: 3, terms: 4, documents: 2, by: "year" }),
  ],
  ["topic-shares?id=farm/3&count=3", (index) => index.topicShares("farm/3", { count: 3 })],
  ["map?count=3&limit=50", (index) => index.map({ count: 3, limit: 50 })],
])("%s returns what the library returns", async (path, call) => {
  expect(await site.get(path)).toEqual({ status: 200, body: await call(site.index) });
});

test.each([
  ["search", 400, "INVALID_OPTION"],
  ["search?q=tide&limit=201", 400, "INVALID_OPTION"],
  ["search?q=tide&limit=1e2", 400, "INVALID_OPTION"],
  ["search?q=tide&mode=fuzzy", 400, "INVALID_OPTION"],
  ["search?q=tide&explain=maybe", 400, "INVALID_OPTION"],
  ["search?q=tide&where=colour=red", 400, "UNKNOWN_FIELD"],
  [`search?q=tide${"&where=year>1".repeat(9)}`, 413, "LIMIT_EXCEEDED"],
  [`terms?q=${"a".repeat(2001)}`, 413, "LIMIT_EXCEEDED"],
  ["topics?count=101", 400, "INVALID_OPTION"],
  ["topics?by=colour", 400, "UNKNOWN_FIELD"],
  ["map?limit=20001", 400, "INVALID_OPTION"],
  ["document?id=nothing", 404, "UNKNOWN_ID"],
  ["topic-shares?id=nothing", 404, "UNKNOWN_ID"],
  ["related", 404, "UNKNOWN_ROUTE"],
])("bad request %# is refused with its code", async (path, status, code) => {
  expect(await site.get(path)).toEqual({ status, body: { error: { code, message: expect.any(String) } } });
});

test.each(["/", "/api/info"])("%s is served only under a local name", async (path) => {
  const hosts = ["localhost:8000", "example.com", "127.0.0.1.example.com", "notlocalhost"];
  expect(await Promise.all(hosts.map((host) => statusOf(path, { host })))).toEqual([200, 403, 403, 403]);
});

test("another site's page may not call the API", async () => {
  expect(await statusOf("/api/info", { "sec-fetch-site": "cross-site" })).toBe(403);
});

test("a request with a body, or with a very long address, is refused", async () => {
  expect(await statusOf("/api/info", { "content-length": "2" }, "{}")).toBe(413);
  expect(await statusOf(`/api/search?q=${"a".repeat(33_000)}`)).toBe(431);
});

test.each(["POST", "PUT", "DELETE"])("%s is refused", async (method) => {
  expect((await site.get("info", { method })).status).toBe(405);
});

test("topics are edited only by a POST from the explorer's own page", async () => {
  const { get, url, index, stop } = await served();
  onTestFinished(stop);
  const post = async (query, headers = {}) =>
    (await get(`edit-topics?${query}`, { method: "POST", headers })).status;
  const refusals = [
    (await get("edit-topics?do=keep")).status,
    await post("do=keep", { origin: "http://example.com" }),
    await post("do=keep", { "sec-fetch-site": "cross-site" }),
    await post("do=split"),
  ];
  expect([refusals, index.info().keptTopics]).toEqual([[405, 403, 403, 400], undefined]);
  expect(await post("do=keep&count=3", { origin: url.slice(0, -1) })).toBe(200);
  expect(index.info().keptTopics).toHaveLength(3);
});

test("no file is served by its path, and the page has a strict policy", async () => {
  for (const path of ["/latent.db", "/../package.json", "/index.html"])
    expect(await statusOf(path)).toBe(404);
  expect(await statusOf("/%2e%2e/server.js")).toBe(400);
  const policy = (await fetch(`${site.url}map`)).headers.get("content-security-policy");
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toContain("unsafe");
});

test("every thread follows the index through updates and an absence", async () => {
  const { index, get, stop } = await served();
  onTestFinished(stop);
  const look = async () => ({
    revision: (await get("status")).body.revision,
    hits: (await get("search?q=zeppelin&mode=keyword")).body.hits.length,
    points: (await get("map")).body.points.length,
  });
  const before = await look();
  expect(await look()).toEqual(before);
  await index.add([{ id: "new", text: "zeppelin harbour" }]);
  const after = await look();
  expect([before.hits, before.points, after.hits, after.points]).toEqual([0, 120, 1, 121]);
  expect(after.revision).toBeGreaterThan(before.revision);
  await index.remove("new");
  expect(await look()).toMatchObject({ hits: 0, points: 120 });

  renameSync(index.path, `${index.path}.away`);
  for (const path of ["info", "map"])
    expect(await get(path)).toMatchObject({ status: 503, body: { error: { code: "INDEX_MISSING" } } });
  renameSync(`${index.path}.away`, index.path);
  expect(await look()).toMatchObject({ points: 120 });
});

test.each(["SIGINT", "SIGTERM"] as const)(
  "searches pass a map in the making, and %s ends it cleanly",
  async (signal) => {
    const { get, server, exit, stop } = await served(corpus(2500));
    onTestFinished(stop);
    expect((await get("topics?by=id")).body).toMatchObject({
      by: { groups: { length: 1000 } },
      warnings: [expect.any(String)],
    });
    const map = get("map").then(
      () => "answered",
      () => "dropped",
    );
    for (let i = 0; i < 3; i++) expect((await get("search?q=tide")).status).toBe(200);
    server.kill(signal);
    expect([await exit, await map]).toEqual([[0, null], "dropped"]);
  },
);

test("a taken port, a wrong port and a missing index are clear errors", () => {
  const taken = latent(site.folder, ["serve", "--port", new URL(site.url).port]);
  expect(taken).toMatchObject({ status: 1, stdout: "", stderr: expect.stringMatching(/is in use.*--port/) });
  expect(latent(site.folder, ["serve", "--port", "65536"]).status).toBe(2);
  expect(latent(scratch(), ["serve", "--port", "0"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("no index"),
  });
});

test("every route is documented", () => {
  const page = readFileSync(join(root, "docs/explorer.md"), "utf8");
  for (const name of Object.keys(ROUTES)) expect(page).toContain(`\`/api/${name}\``);
});
