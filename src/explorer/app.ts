import { readFileSync } from "node:fs";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { builtFile } from "../built-file.js";
import { exceptionReply, errorReply, type Reply } from "./failures.js";
import { type Call, type Route, type RouteName, ROUTES } from "./routes.js";

/**
 * The Host headers that the server accepts. A DNS rebinding attack sends the attacker's own host name, so
 * checking the name is enough. Any port is allowed, because a tunnel may forward a different one.
 */
const LOCAL_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** The static files that are served, each with its content type and the URL paths at which it is served. */
const FILES = [
  ["index.html", "text/html", ["/", "/search", "/document", "/term", "/topics", "/map", "/spectrum"]],
  ["main.js", "text/javascript", ["/main.js"]],
  ["style.css", "text/css", ["/style.css"]],
  ["icon.svg", "image/svg+xml", ["/icon.svg"]],
] as const;

const NONE = ["'none'"];
const SELF = ["'self'"];
const POLICY = {
  ...{ defaultSrc: NONE, baseUri: NONE, formAction: NONE, frameAncestors: NONE },
  ...{ scriptSrc: SELF, styleSrc: SELF, imgSrc: SELF, connectSrc: SELF },
  requireTrustedTypesFor: ["'script'"],
};

function methodsAt(path: string): string[] {
  const { method } = (ROUTES as Record<string, Route | undefined>)[path.replace(/^\/api\//, "")] ?? {};
  return method ? [method] : ["GET", "HEAD"];
}

function respond({ status, json }: Reply, path: string = ""): Response {
  const headers = {
    "Content-Type": "application/json",
    "Cache-Control": "no-store",
    Allow: methodsAt(path).join(", "),
  };
  return new Response(json, { status, headers });
}

/**
 * Returns an error reply if a request has a wrong host, origin or method, or has a body. Otherwise returns
 * undefined.
 */
function checkRequest({ method, headers }: Request, path: string): Reply | undefined {
  if (!LOCAL_HOST.test(headers.get("host") ?? ""))
    return errorReply("FORBIDDEN", "The explorer answers only as 127.0.0.1 or localhost.");
  // A browser that is too old to send Sec-Fetch-Site still sends the Origin header with a POST.
  const site = headers.get("sec-fetch-site");
  const origin = headers.get("origin");
  const isForeign =
    site === null
      ? method === "POST" && origin !== null && origin !== `http://${headers.get("host")}`
      : /^(cross|same)-site$/.test(site);
  if (path.startsWith("/api/") && isForeign)
    return errorReply("FORBIDDEN", "The pages of other sites may not call this API.");
  const methods = methodsAt(path);
  if (!methods.includes(method)) return errorReply("READ_ONLY", `This address takes only ${methods[0]}.`);
  if (Number(headers.get("content-length")) > 0 || headers.has("transfer-encoding"))
    return errorReply("LIMIT_EXCEEDED", "A request cannot have a body. Use the query string.");
  return undefined;
}

/** Creates the HTTP application that serves the explorer's page and its API. API calls are passed to `answer`. */
export function createApp(answer: (call: Call, signal: AbortSignal) => Promise<Reply>): Hono {
  const app = new Hono();
  app.use(secureHeaders({ contentSecurityPolicy: POLICY, strictTransportSecurity: false }));
  app.use(async ({ req }, next) => {
    const refused = checkRequest(req.raw, req.path);
    return refused ? respond(refused, req.path) : next();
  });
  for (const name of Object.keys(ROUTES) as RouteName[]) {
    app.all(`/api/${name}`, async ({ req }) =>
      respond(await answer([name, new URL(req.url).search], req.raw.signal), req.path),
    );
  }
  for (const [file, type, paths] of FILES) {
    const content = readFileSync(builtFile(`explorer/page/${file}`), "utf8");
    const headers = { "Content-Type": `${type}; charset=utf-8`, "Cache-Control": "no-cache" };
    for (const path of paths) app.get(path, (context) => context.body(content, 200, headers));
  }
  app.notFound(() => respond(errorReply("UNKNOWN_ROUTE", "There is nothing at this address.")));
  app.onError((error) => respond(exceptionReply(error)));
  return app;
}
