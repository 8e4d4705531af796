import type { Call } from "../messages.js";
import type * as Api from "./api.js";
import { Connection, fetchManifest } from "./connection.js";

/** A page that has all its files would never notice a new export, so it asks again after this long. */
const FRESH_MILLISECONDS = 60_000;

let current: Connection | undefined;
let checking: Promise<Connection> | undefined;
let checkedAt = 0;
let chosenRoot: URL | undefined;

/** The connection to the export that the host has now. */
function connect(): Promise<Connection> {
  return (checking ??= fetchManifest()
    .then((manifest) => {
      checkedAt = Date.now();
      if (current?.manifest.data === manifest.data && !current.ended) return current;
      current?.close("The site has been published again. Try again.");
      return (current = new Connection(manifest));
    })
    .finally(() => (checking = undefined)));
}

/** A file may be missing because a new export has replaced it. The call is then made of that one. */
async function ask<Result>(call: (root: URL) => Call, signal?: AbortSignal): Promise<[Result, URL]> {
  const through = async (connection: Connection): Promise<[Result, URL]> => {
    const root = chosenRoot ?? new URL(connection.manifest.root, import.meta.url);
    return [await connection.ask<Result>(call(root), signal), root];
  };
  const open = current?.ended ? undefined : current;
  const first = !open
    ? await connect()
    : Date.now() - checkedAt < FRESH_MILLISECONDS
      ? open
      : await connect().catch(() => open);
  try {
    return await through(first);
  } catch (error) {
    if ((error as Api.SearchError).code !== "UNREADABLE") throw error;
    const second = await connect().catch(() => first);
    if (second.manifest.data === first.manifest.data) throw error;
    return through(second);
  }
}

function located<Found extends Pick<Api.RelatedHit, "url">>(hits: readonly Found[], root: URL): Found[] {
  return hits.map((hit) => ({ ...hit, url: hit.url === null ? null : new URL(hit.url, root).href }));
}

export const search: typeof Api.search = async <Fields>(
  query: string,
  { signal, ...options }: Api.SearchOptions = {},
) => {
  const [result, root] = await ask<Api.SearchResult<Fields>>(
    () => ({ name: "search", query, options }),
    signal,
  );
  return { ...result, hits: located(result.hits, root) };
};

export const related: typeof Api.related = async <Fields>(page: string = location.href, options = {}) => {
  const call = (root: URL): Call => {
    const { origin, pathname } = new URL(URL.canParse(page, location.href) ? page : "", location.href);
    const address = origin + pathname;
    // The host is ignored, so that a page's canonical address also works in a local preview.
    const fromRoot = `${pathname}/`.startsWith(root.pathname)
      ? pathname.slice(root.pathname.length)
      : address;
    return { name: "related", names: [...new Set([page, fromRoot, address])], options };
  };
  const [result, root] = await ask<Api.RelatedResult<Fields>>(call);
  return { hits: located(result.hits, root) };
};

export const list: typeof Api.list = async <Fields>(options = {}) => {
  const [result, root] = await ask<Api.ListResult<Fields>>(() => ({ name: "list", options }));
  return { ...result, documents: located(result.documents, root) };
};

export const prepare: typeof Api.prepare = async () => void (await ask(() => ({ name: "prepare" })));

export const setRoot: typeof Api.setRoot = (url) => {
  chosenRoot = new URL(url.endsWith("/") ? url : `${url}/`, location.href);
};
