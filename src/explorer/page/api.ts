import type { Answer, RouteName } from "../routes.js";
import { address, type Query } from "./address.js";

export type ApiClient = <Name extends RouteName>(name: Name, query?: Query) => Promise<Answer<Name>>;

/**
 * Returns a function that calls the server's API, and whose calls are all aborted by `signal`. An error
 * response is thrown as an Error whose `cause` is the error code.
 */
export function apiClient(signal?: AbortSignal): ApiClient {
  return async <Name extends RouteName>(name: Name, query?: Query): Promise<Answer<Name>> => {
    const response = await fetch(address(`/api/${name}`, query), {
      signal,
      method: name === "edit-topics" ? "POST" : "GET",
    }).catch((cause: unknown) => {
      throw new Error('The server does not answer. Start it again with "latent serve".', { cause });
    });
    const body: unknown = await response.json();
    signal?.throwIfAborted();
    if (response.ok) return body as Answer<Name>;
    const { code, message } = (body as { error: { code: string; message: string } }).error;
    throw new Error(message, { cause: code });
  };
}

/** Returns the names of the documents' metadata fields, without the built-in `id` and `title`. */
export async function metadataFields(ask: ApiClient): Promise<string[]> {
  return (await ask("fields")).fields.filter((field) => field !== "id" && field !== "title");
}

/**
 * Converts the page's URL parameters to those of a search request. The query's last word is treated as still
 * being typed, unless the URL has the parameter `finished` or `exact`.
 */
export function searchOf(query: URLSearchParams): Query {
  const reading = query.has("exact") ? { exact: "true" } : { typing: query.has("finished") ? null : "true" };
  return { q: query.get("q"), mode: query.get("mode"), where: query.getAll("where"), ...reading };
}
