import type { Call } from "../messages.js";
import type * as Api from "./api.js";
import { Connection, fetchManifest } from "./connection.js";

/**
 * The time after which the manifest (latent.json) is fetched again. Without this, a page that had cached all
 * its files would never notice a new export.
 */
const MANIFEST_TTL_MILLISECONDS = 60_000;

let current: Connection | undefined;
let checking: Promise<Connection> | undefined;
let checkedAt = 0;
let chosenRoot: URL | undefined;

/**
 * Fetches the manifest, and returns a connection to the export that it names. Reuses the current connection
 * if the export is unchanged.
 */
function connect(): Promise<Connection> {
  return (checking ??= fetchManifest()
    .then((manifest) => {
      checkedAt = Date.now();
      if (current?.manifest.data === manifest.data && !current.ended) return current;
      current?.close("The site has been published again. Try again.");
      current = new Connection(manifest);
      return current;
    })
    .finally(() => (checking = undefined)));
}

/**
 * Sends a call to the worker, and resolves with its result and the site's root URL. If a file cannot be
 * fetched because a newer export has replaced it, retries the call on that export.
 */
async function ask<Result>(call: (root: URL) => Call, signal?: AbortSignal): Promise<[Result, URL]> {
  const askOn = async (connection: Connection): Promise<[Result, URL]> => {
    const root = chosenRoot ?? new URL(connection.manifest.root, import.meta.url);
    return [await connection.ask<Result>(call(root), signal), root];
  };
  const open = current?.ended ? undefined : current;
  let first: Connection;
  if (!open) first = await connect();
  else if (Date.now() - checkedAt < MANIFEST_TTL_MILLISECONDS) first = open;
  else first = await connect().catch(() => open);
  try {
    return await askOn(first);
  } catch (error) {
    if ((error as Api.SearchError).code !== "UNREADABLE") throw error;
    const second = await connect().catch(() => first);
    if (second.manifest.data === first.manifest.data) throw error;
    return askOn(second);
  }
}

function withAbsoluteUrls<Found extends Pick<Api.RelatedHit, "url">>(
  hits: readonly Found[],
  root: URL,
): Found[] {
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
  return { ...result, hits: withAbsoluteUrls(result.hits, root) };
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
  return { hits: withAbsoluteUrls(result.hits, root) };
};

export const list: typeof Api.list = async <Fields>(options = {}) => {
  const [result, root] = await ask<Api.ListResult<Fields>>(() => ({ name: "list", options }));
  return { ...result, documents: withAbsoluteUrls(result.documents, root) };
};

export const prepare: typeof Api.prepare = async () => {
  await ask(() => ({ name: "prepare" }));
};

export const setRoot: typeof Api.setRoot = (url) => {
  chosenRoot = new URL(url.endsWith("/") ? url : `${url}/`, location.href);
};
