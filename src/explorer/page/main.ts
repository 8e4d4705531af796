import type { Progress } from "../../index.js";
import { amend, currentQuery, go, type Query, viewAddress } from "./address.js";
import { asker } from "./api.js";
import { counted, fill, h } from "./dom.js";
import { enterEntry, recall, remember } from "./memory.js";
import { PlaceKeeper } from "./place.js";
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
const keeper = new PlaceKeeper();
let visit = new AbortController();
/** The server's revision while it answers. A restarted server counts anew, so the page keeps its own count too. */
let served: number | undefined;
let revision = 0;

function update(): Promise<void> {
  keeper.note();
  return render("update");
}

/** The page's own change needs no notice, so the new version is shown at once. */
async function editTopics(edit: Query): Promise<void> {
  const ask = asker();
  await ask("edit-topics", edit);
  served = (await ask("status")).revision;
  revision++;
  for (const editor of main.querySelectorAll("details")) editor.open = false;
  remember({ topic: undefined });
  amend({ count: null }, "replaceState");
}

/** Shows the view of the address. After a `return` to an entry of the history, or an `update`, it puts the reader's place back. */
async function render(cause: "navigation" | "return" | "update"): Promise<void> {
  const path = location.pathname in VIEWS ? location.pathname : "/search";
  const view = VIEWS[path];
  const query = currentQuery();
  visit.abort();
  const { signal } = (visit = new AbortController());
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.href = viewAddress(link.pathname);
    link.ariaCurrent = link.pathname === path ? "page" : null;
  }
  document.title = [query.get("q") ?? query.get("id"), view.title, "Latent"].filter(Boolean).join(" · ");
  for (const element of [alert, notice]) fill(element);
  fill(waiting, view.waiting);
  if (cause === "navigation") keeper.arrive();
  else keeper.startReturning();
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
    await view.show({ query, ask: asker(signal), editTopics, revision, isUpdate: cause === "update", drawn });
  } catch (error) {
    if (signal.aborted) return;
    fill(alert, (error as Error).message);
    view.content.hidden = true;
  }
  if (signal.aborted) return;
  main.ariaBusy = "false";
  if (cause === "navigation") keeper.reopen();
  keeper.restore();
  keeper.arrive();
}

const PHASES: Partial<Record<Progress["phase"], string>> = {
  fitting: "Finding the topics",
  labelling: "Labelling the topics",
  resampling: "Fitting to halves of the documents",
  mapping: "Laying out the map",
};

/** While a view waits for a fit, says how far that has come. */
async function showProgress(signal: AbortSignal): Promise<void> {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, PROGRESS_MILLISECONDS));
    if (signal.aborted || main.ariaBusy !== "true") return;
    const { progress } = await asker()("progress").catch(() => ({ progress: null }));
    if (progress && !signal.aborted)
      fill(
        waiting,
        `${PHASES[progress.phase]}… `,
        h("progress", { max: progress.total, value: progress.done }),
      );
  }
}

/** Shows a view again where it was left, and gives the keyboard's focus to the link that it was left by. */
async function revisit(): Promise<void> {
  keeper.note();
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

/** Notices an update of the index. A view that is in use, or slow to make, is not replaced unasked. */
async function follow(): Promise<void> {
  try {
    const status = await asker()("status");
    if (status.revision === served) return;
    const { documents } = await asker()("info");
    fill(corpus, `${status.name} · ${counted(documents, "document")}`);
    served = status.revision;
    revision++;
    const shown = keeper.view;
    if (!shown) return;
    if (shown.waiting || (!shown.followsUpdates && shown.content.contains(document.activeElement)))
      fill(notice, "The index has changed.", h("button", { onclick: update }, "Update this view"));
    else void update();
  } catch (error) {
    served = undefined;
    fill(notice, (error as Error).message);
  } finally {
    setTimeout(() => void follow(), POLL_MILLISECONDS);
  }
}

addEventListener("click", (event) => {
  const link = (event.target as Element).closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  // A pointer's click has a count in `detail`, and Enter has none.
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
void follow().then(() => {
  addEventListener("popstate", () => void revisit());
  addEventListener("navigated", () => void render("navigation"));
  return revisit();
});
