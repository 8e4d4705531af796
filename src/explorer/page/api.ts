import type { Answer, RouteName } from "../routes.js";
import { address, type Query } from "./address.js";

export type Ask = <Name extends RouteName>(name: Name, query?: Query) => Promise<Answer<Name>>;

/** Calls to the API that all end when the signal aborts. A refusal has its code as its cause. */
export function asker(signal?: AbortSignal): Ask {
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

/** The fields of the corpus's own metadata. */
export async function metadataFields(ask: Ask): Promise<string[]> {
  return (await ask("fields")).fields.filter((field) => field !== "id" && field !== "title");
}

/** The search that an address stands for. Its last word may be unfinished, unless the address says that it is `finished` or `exact`. */
export function searchOf(query: URLSearchParams): Query {
  const reading = query.has("exact") ? { exact: "true" } : { typing: query.has("finished") ? null : "true" };
  return { q: query.get("q"), mode: query.get("mode"), where: query.getAll("where"), ...reading };
}
