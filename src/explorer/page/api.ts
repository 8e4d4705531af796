import type { Answer, RouteName } from "../routes.js";
import { address, type Query } from "./address.js";

export type Ask = <Name extends RouteName>(name: Name, query?: Query) => Promise<Answer<Name>>;

/** Calls to the API that all end when the signal aborts. */
export function asker(signal?: AbortSignal): Ask {
  return async <Name extends RouteName>(name: Name, query?: Query): Promise<Answer<Name>> => {
    const response = await fetch(address(`/api/${name}`, query), { signal }).catch((cause: unknown) => {
      throw new Error('The server does not answer. Start it again with "latent serve".', { cause });
    });
    const body: unknown = await response.json();
    signal?.throwIfAborted();
    if (!response.ok) throw new Error((body as { error: { message: string } }).error.message);
    return body as Answer<Name>;
  };
}

/** The fields of the corpus's own metadata. */
export async function metadataFields(ask: Ask): Promise<string[]> {
  return (await ask("fields")).fields.filter((field) => field !== "id" && field !== "title");
}
