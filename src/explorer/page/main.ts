import type { Progress } from "../../index.js";
import { changeQuery, currentQuery, go, type Query, viewAddress } from "./address.js";
import { apiClient } from "./api.js";
import { counted, fill, h } from "./dom.js";
import { enterEntry, recall, remember } from "./view-state.js";
import { ViewStateKeeper } from "./view-state-keeper.js";
import type { View } from "./view.js";
import { documentView } from "./views/document.js";
import { mapView } from "./views/map.js";
import { searchView } from "./views/search.js";
import { spectrumView } from "./views/spectrum.js";
import { termView } from "./views/term.js";
import { topicsView } from "./views/topics.js";

const POLL_MILLISECONDS = 1500;
const PROGRESS_MILLISECONDS = 300;

const VIEWS: Readonly<Record<string, View>> = {
  "/search": searchView(),
  "/document": documentView(),
  "/term": termView(),
  "/topics": topicsView(),
  "/map": mapView(),
  "/spectrum": spectrumView(),
};
const [main, notice, corpus] = ["main", "#notice", "#corpus"].map(
  (selector) => document.querySelector(selector) as HTMLElement,
);
const alert = h("p", { className: "error", role: "alert" });
const waiting = h("p", "waiting");
const keeper = new ViewStateKeeper();
let visit = new AbortController();
/** The index's revision as last reported by the server, or undefined while the server is unreachable. */
let serverRevision: number | undefined;
/** The page's own count of changes to the index. `serverRevision` is not enough, as it resets on a restart. */
let revision = 0;

function update(): Promise<void> {
  keeper.save();
  return render("update");
}

/**
 * Edits the topics stored in the index, and shows the result at once. The index's new revision is recorded,
 * so that the page's own edit does not trigger the notice that the index has changed.
 */
async function editTopics(edit: Query): Promise<void> {
  const ask = apiClient();
  await ask("edit-topics", edit);
  serverRevision = (await ask("status")).revision;
  revision++;
  for (const editor of main.querySelectorAll("details")) editor.open = false;
  remember({ topic: undefined });
  changeQuery({ count: null }, "replaceState");
}

/**
 * Shows the view for the current URL. After a `return` to a history entry or an `update` of the index, it
 * also restores the saved view state.
 */
async function render(cause: "navigation" | "return" | "update"): Promise<void> {
  const path = location.pathname in VIEWS ? location.pathname : "/search";
  const view = VIEWS[path];
  const query = currentQuery();
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.href = viewAddress(link.pathname);
    link.ariaCurrent = link.pathname === path ? "page" : null;
  }
  document.title = [query.get("q") ?? query.get("id"), view.title, "Latent"].filter(Boolean).join(" · ");
  for (const element of [alert, notice]) fill(element);
  fill(waiting, view.waiting);
  if (cause === "navigation") keeper.stopRestoring();
  else keeper.startRestoring();
  if (view !== keeper.view) {
    main.className = `${path.slice(1)}-view`;
    fill(main, view.controls, alert, waiting, view.content);
    const start = view.waiting ? null : main.querySelector<HTMLElement>("input[type=search]");
    (start ?? main).focus({ preventScroll: true });
    keeper.view = view;
  }
  main.ariaBusy = "true";
  view.content.hidden = false;
  if (view.waiting) void showProgress(signal);
  try {
    const drawn = (): void => keeper.restore();
    await view.show({
      query,
      ask: apiClient(signal),
      editTopics,
      revision,
      isUpdate: cause === "update",
      drawn,
    });
  } catch (error) {
    if (signal.aborted) return;
    fill(alert, (error as Error).message);
    view.content.hidden = true;
  }
  if (signal.aborted) return;
  main.ariaBusy = "false";
  if (cause === "navigation") keeper.reopen();
  keeper.restore();
  keeper.stopRestoring();
}

const PHASES: Partial<Record<Progress["phase"], string>> = {
  fitting: "Finding the topics",
  labelling: "Labelling the topics",
  resampling: "Fitting to halves of the documents",
  mapping: "Laying out the map",
};

/** Polls the server while a view is waiting for topics or a map, and shows the progress. */
async function showProgress(signal: AbortSignal): Promise<void> {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, PROGRESS_MILLISECONDS));
    if (signal.aborted || main.ariaBusy !== "true") return;
    const { progress } = await apiClient()("progress").catch(() => ({ progress: null }));
    if (progress && !signal.aborted)
      fill(
        waiting,
        `${PHASES[progress.phase]}… `,
        h("progress", { max: progress.total, value: progress.done }),
      );
  }
}

/** Shows the current history entry with its saved view state, and focuses the link by which the user left it. */
async function revisit(): Promise<void> {
  keeper.save();
  enterEntry();
  const { left } = recall();
  const drawn = render("return");
  const { signal } = visit;
  const focused = document.activeElement;
  await drawn;
  if (signal.aborted) return;
  const moved = ![focused, document.body].includes(document.activeElement);
  if (!moved)
    [...main.querySelectorAll("a")].find(({ href }) => href === left)?.focus({ preventScroll: true });
}

/**
 * Polls the server for changes to the index, and refreshes the view. If the view has the focus or is slow to
 * compute, a notice offers the refresh instead.
 */
async function pollForUpdates(): Promise<void> {
  try {
    const status = await apiClient()("status");
    if (status.revision === serverRevision) return;
    const { documents } = await apiClient()("info");
    fill(corpus, `${status.name} · ${counted(documents, "document")}`);
    serverRevision = status.revision;
    revision++;
    const shown = keeper.view;
    if (!shown) return;
    if (shown.waiting || (!shown.followsUpdates && shown.content.contains(document.activeElement)))
      fill(notice, "The index has changed.", h("button", { onclick: update }, "Update this view"));
    else void update();
  } catch (error) {
    serverRevision = undefined;
    fill(notice, (error as Error).message);
  } finally {
    setTimeout(() => void pollForUpdates(), POLL_MILLISECONDS);
  }
}

addEventListener("click", (event) => {
  const link = (event.target as Element).closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  // `detail` is the click count for a pointer, and 0 when the link was followed with the Enter key.
  remember({ left: event.detail === 0 ? link.href : undefined });
  go(link.href);
});
addEventListener("submit", (event) => event.preventDefault());
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  if (!main.querySelector("input[type=search]")) go(viewAddress("/search"));
  main.querySelector<HTMLInputElement>("input[type=search]")?.select();
});
void pollForUpdates().then(() => {
  addEventListener("popstate", () => void revisit());
  addEventListener("navigated", () => void render("navigation"));
  return revisit();
});
