// As plain a host as there can be, for tests and benchmarks: no compression, no ranges and no special headers.
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";

const TYPES = { ".js": "text/javascript", ".html": "text/html; charset=utf-8", ".css": "text/css" };

/** Serves a folder under a base path. `sent` lists each answer, requests that `fails` picks get a 503, and those that `holds` picks get no answer. */
export async function staticHost(folder, base = "/") {
  const host = {
    url: "",
    sent: [],
    fails: () => false,
    holds: () => false,
    close: () => server.close().closeAllConnections(),
  };
  const server = createServer((request, response) => {
    const path = decodeURIComponent(new URL(request.url, "http://host").pathname);
    const file = join(folder, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
    if (host.holds(path)) return;
    if (host.fails(path)) return response.writeHead(503).end();
    if (!path.startsWith(base) || !statSync(file, { throwIfNoEntry: false })?.isFile())
      return response.writeHead(path === base ? 200 : 404, { "content-type": TYPES[".html"] }).end();
    const body = readFileSync(file);
    host.sent.push({ path, bytes: body.length });
    response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  host.url = `http://127.0.0.1:${server.address().port}${base}`;
  return host;
}
