import type { Query } from "./address.js";
import type { Ask } from "./api.js";
import type { Memory } from "./memory.js";

/** What a view is shown with. A later visit cancels the calls of this one. */
export interface Visit {
  readonly query: URLSearchParams;
  readonly ask: Ask;
  /** This changes the kept topics, and then shows the view again. */
  readonly editTopics: (edit: Query) => Promise<void>;
  /** Changes when the index does. */
  readonly revision: number;
  /** Whether only the index has changed, and not the address. */
  readonly isUpdate: boolean;
  /** A view that is drawn in steps calls this after each, so that the reader's place is back at once. */
  readonly drawn: () => void;
}

/** A view is made once. Its controls stay in place, and so keep the focus, while its content changes. */
export interface View {
  readonly title: string;
  readonly controls?: HTMLElement;
  readonly content: HTMLElement;
  /** Set if it fits topics: what to say meanwhile. Such a view waits to be asked before it follows an update. */
  readonly waiting?: string;
  /** Set if it follows an update at once, even while it has the keyboard's focus. */
  readonly followsUpdates?: boolean;
  /** What it adds to the reader's place, beside the scrolling and the open panels that every view has. */
  readonly place?: { note(): Memory; restore(memory: Memory): void };
  show(visit: Visit): Promise<void>;
}
