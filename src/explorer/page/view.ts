import type { Query } from "./address.js";
import type { ApiClient } from "./api.js";
import type { ViewState } from "./view-state.js";

/** What a view needs to render one URL. The next rendering aborts the API calls made through this `ask`. */
export interface Visit {
  readonly query: URLSearchParams;
  readonly ask: ApiClient;
  /** Edits the topics stored in the index, and then shows the view again. */
  readonly editTopics: (edit: Query) => Promise<void>;
  /** A counter that changes whenever the index changes. */
  readonly revision: number;
  /** True if the view is being shown again because the index changed, while the URL stayed the same. */
  readonly isUpdate: boolean;
  /**
   * A view that renders in steps calls this after each step, so that the scroll position is restored as early
   * as possible.
   */
  readonly drawn: () => void;
}

/**
 * One screen of the explorer. A view is created once, and its controls stay in the DOM, and so keep the
 * focus, while its content changes.
 */
export interface View {
  readonly title: string;
  readonly controls?: HTMLElement;
  readonly content: HTMLElement;
  /**
   * The message to show while the view loads. Only slow views, which fit topics, have one. When the index
   * changes, such a view is not refreshed until the user asks.
   */
  readonly waiting?: string;
  /** True if the view is refreshed as soon as the index changes, even while it has the keyboard focus. */
  readonly followsUpdates?: boolean;
  /**
   * Saves and restores the view's own state, in addition to the scroll positions and open `<details>`
   * elements that are saved for every view.
   */
  readonly place?: { note(): ViewState; restore(memory: ViewState): void };
  show(visit: Visit): Promise<void>;
}
