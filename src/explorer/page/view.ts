import type { Ask } from "./api.js";

/** What a view is shown with. A later visit cancels the calls of this one. */
export interface Visit {
  readonly query: URLSearchParams;
  readonly ask: Ask;
  /** Changes when the index does. */
  readonly revision: number;
}

/** A view is made once. Its controls stay in place, and so keep the focus, while its content changes. */
export interface View {
  readonly title: string;
  readonly controls?: HTMLElement;
  readonly content: HTMLElement;
  /** Set if it fits topics: what to say meanwhile. Such a view waits to be asked before it follows an update. */
  readonly waiting?: string;
  show(visit: Visit): Promise<void>;
}
