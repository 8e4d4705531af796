// Runs the server of docs/application.md in a folder where the package is installed, and uses it as its clients would.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const SUBJECTS = [
  "The refund for my order has not come",
  "I cannot log in with my password",
  "The parcel arrived broken",
];
/** It would be a condition of its own, if it were parsed. */
const ODD_TENANT = 'x" OR tenant="acme';

export async function tryApplication(folder, node) {
  const page = readFileSync(new URL("../docs/application.md", import.meta.url), "utf8");
  writeFileSync(join(folder, "server.mjs"), /```js\n([^]*?)```/.exec(page)[1]);
  const env = { ...process.env, PORT: "0" };
  const server = spawn(node, ["server.mjs"], { cwd: folder, env, stdio: ["ignore", "pipe", "inherit"] });
  const end = once(server, "exit");
  try {
    const port = Number((await once(server.stdout, "data"))[0]);
    await useServer(async (path, method, body) => {
      const response = await globalThis.fetch(`http://127.0.0.1:${port}/${path}`, {
        method,
        body: JSON.stringify(body),
      });
      return { status: response.status, ...(await response.json()) };
    });
  } finally {
    server.kill();
  }
  assert.deepEqual(await end, [0, null]);
}

async function useServer(ask) {
  assert.equal((await ask("acme?q=refund")).total, 0);
  for (let i = 0; i < 75; i++) {
    const ticket = { title: `Ticket ${i}`, text: SUBJECTS[i % 3], status: i % 5 === 0 ? "closed" : "open" };
    await ask(`acme/${i}`, "PUT", ticket);
  }
  const odd = encodeURIComponent(ODD_TENANT);
  await ask(`${odd}/0`, "PUT", { title: "Refund", text: "Where is my refund?" });

  const pages = await Promise.all([1, 2, 3, 4].map((page) => ask(`acme?q=refund&page=${page}`)));
  const tickets = pages.flatMap(({ hits }) => hits.map(({ metadata }) => Number(metadata.ticket)));
  assert.deepEqual(
    tickets.toSorted((a, b) => a - b),
    Array.from({ length: 25 }, (_, i) => 3 * i),
  );
  assert.equal(pages[0].total, 25);
  assert.deepEqual(pages[0].facets.status, [
    { value: "open", documents: 20 },
    { value: "closed", documents: 5 },
  ]);
  assert.equal((await ask("acme?q=refund&sort=-ticket")).hits[0].metadata.ticket, "72");
  assert.deepEqual(
    (await ask(`${odd}?q=refund`)).hits.map(({ titleHighlights }) => titleHighlights),
    [[[0, 6]]],
  );

  await ask("acme/3", "PATCH", { status: "closed" });
  await ask("acme/0", "DELETE");
  await ask("acme/15", "PUT", { title: "Ticket 15", text: "My albatross escaped" });
  assert.equal((await ask("acme?q=refund&status=closed")).total, 4);
  assert.equal((await ask("acme?q=albatross")).hits[0].title, "Ticket 15");
  assert.equal((await ask("acme")).total, 74);
  assert.deepEqual([(await ask("acme/0", "DELETE")).status, (await ask("acme?page=0")).status], [404, 400]);
}
