// The address holds the whole state of a view, so any view can be bookmarked, reloaded and gone back to.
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

export function go(to: string, how: "pushState" | "replaceState" = "pushState"): void {
  dispatchEvent(new Event("leaving"));
  history[how](null, "", to);
  dispatchEvent(new Event("navigated"));
}

/** Changes some parameters of the current view. */
export function amend(changes: Query, how?: "pushState" | "replaceState"): void {
  const query = currentQuery();
  const kept = Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name)]));
  go(address(location.pathname, { ...kept, ...changes }), how);
}
