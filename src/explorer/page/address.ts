// Builds URLs and navigates between them. The URL fully describes what a view shows, so that any view can be
// bookmarked, reloaded and returned to.
import { enterEntry } from "./view-state.js";

export type Query = Readonly<Record<string, string | number | readonly string[] | null | undefined>>;

/** Builds a URL from a path and query parameters. Parameters with empty values are omitted. */
export function address(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values ?? []].flat().flatMap((value) => (value === "" ? [] : [[name, String(value)]])),
  );
  return pairs.length > 0 ? `${path}?${new URLSearchParams(pairs).toString()}` : path;
}

export function currentQuery(): URLSearchParams {
  return new URLSearchParams(location.search);
}

/**
 * Builds the URL of a view. It carries over the current number of topics, the `count` parameter, so that all
 * views show the same topics.
 */
export function viewAddress(path: string, query: Query = {}): string {
  return address(path, { ...query, count: currentQuery().get("count") });
}

/**
 * Navigates to a URL within the page. "pushState" adds a history entry and scrolls to the top, while
 * "replaceState" keeps the current entry's view state.
 */
export function go(to: string, how: "pushState" | "replaceState" = "pushState"): void {
  dispatchEvent(new Event("leaving"));
  history[how](how === "pushState" ? null : history.state, "", to);
  enterEntry();
  if (how === "pushState") scrollTo(0, 0);
  dispatchEvent(new Event("navigated"));
}

/** Clears the URL parameters that expand a list (its length, and showing weak hits) on leaving that list. */
const EXPANSION_RESET = { limit: null, weak: null };

/** Navigates to the current URL with some query parameters changed. A null value removes a parameter. */
export function changeQuery(changes: Query, how: "pushState" | "replaceState" = "pushState"): void {
  const query = currentQuery();
  const kept = Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));
  go(address(location.pathname, { ...kept, ...(how === "pushState" && EXPANSION_RESET), ...changes }), how);
}
