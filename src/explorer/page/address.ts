// The address says what a view shows, so any view can be bookmarked, reloaded and gone back to.
import { enterEntry } from "./memory.js";

export type Query = Readonly<Record<string, string | number | readonly string[] | null | undefined>>;

/** Empty values are left out. */
export function address(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values ?? []].flat().flatMap((value) => (value === "" ? [] : [[name, String(value)]])),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs).toString()}` : path;
}

export function currentQuery(): URLSearchParams {
  return new URLSearchParams(location.search);
}

/** The address of a view. It keeps the number of topics, so that they are the same topics everywhere. */
export function viewAddress(path: string, query: Query = {}): string {
  return address(path, { ...query, count: currentQuery().get("count") });
}

/** A new entry of the history starts at the top of the page. One that is replaced keeps the reader's place. */
export function go(to: string, how: "pushState" | "replaceState" = "pushState"): void {
  dispatchEvent(new Event("leaving"));
  history[how](how === "pushState" ? null : history.state, "", to);
  enterEntry();
  if (how === "pushState") scrollTo(0, 0);
  dispatchEvent(new Event("navigated"));
}

/** These parameters say how far a list has been unfolded, which means nothing for the next list. */
const UNFOLDING = { limit: null, weak: null };

/** Changes some parameters of the current view. */
export function amend(changes: Query, how: "pushState" | "replaceState" = "pushState"): void {
  const query = currentQuery();
  const kept = Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));
  go(address(location.pathname, { ...kept, ...(how === "pushState" && UNFOLDING), ...changes }), how);
}
