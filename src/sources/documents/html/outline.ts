import type { Heading } from "../../../text/outline.js";
import { tagSet } from "./tags.js";

/** The elements whose id is never a heading's anchor, because it leads to the whole page or into an HTML form. */
const NON_ANCHOR_TAGS = tagSet("html body main form input label textarea output fieldset");

type Draft = { -readonly [Key in keyof Heading]: Heading[Key] };

/**
 * Finds a page's headings and their anchors, as the HTML reader reports elements and text. A `<dt>` counts as
 * a heading if it has an anchor. An `<a name>` that no heading follows becomes a bookmark (an empty heading).
 */
export class Outliner {
  readonly headings: Draft[] = [];
  /** The page's first `<h1>` to `<h6>` heading. */
  first: Heading | undefined;
  #depth: number = 0;
  /** The offset of the end of the text so far. */
  #textEnd: number = 0;
  /**
   * The open elements with an id that contain no text yet, outermost first. A heading without an id takes the
   * innermost one's id as its anchor.
   */
  #containers: { readonly id: string; readonly depth: number }[] = [];
  /**
   * The last `<a>` or `<span>` with an id or a name since the last text. Such an empty element exists only as
   * a link target. `isNamed` is true for an `<a name>`.
   */
  #target: { readonly id: string; readonly isNamed: boolean } | undefined;
  /** The heading element that is open. `isTerm` is true for a `<dt>`. */
  #openHeading: { readonly draft: Draft; readonly depth: number; readonly isTerm: boolean } | undefined;
  /** The depth of the open link to a fragment of this page (`href="#…"`), or Infinity if there is none. */
  #linkDepth: number = Infinity;
  /**
   * The sections that are still open. A section ends with the innermost element that contains both its
   * heading and the first text after the heading.
   */
  readonly #sections: { readonly draft: Draft; depth: number; hasText: boolean }[] = [];

  open(tag: string, attributes: Record<string, string>): void {
    this.#depth++;
    const name = tag === "a" && attributes.href === undefined ? attributes.name : undefined;
    const stated = attributes.id || (tag === "a" && attributes.name);
    const id = stated && !NON_ANCHOR_TAGS.has(tag) ? stated : undefined;
    if (tag === "a" && attributes.href?.startsWith("#")) this.#linkDepth = this.#depth;
    if (this.#openHeading) this.#openHeading.draft.anchor ??= id;
    else if (tag === "dt" || /^h[1-6]$/.test(tag))
      this.#openHeading = {
        draft: { start: -1, end: -1, anchor: id },
        depth: this.#depth,
        isTerm: tag === "dt",
      };
    else if (id !== undefined && (tag === "a" || tag === "span"))
      this.#target = { id, isNamed: Boolean(name) };
    else if (id !== undefined) this.#containers.push({ id, depth: this.#depth });
  }

  close(): void {
    if (this.#depth === this.#linkDepth) this.#linkDepth = Infinity;
    if (this.#depth === this.#openHeading?.depth)
      this.#finishHeading(this.#openHeading.draft, this.#openHeading.isTerm);
    if (this.#depth === this.#containers.at(-1)?.depth) this.#containers.pop();
    const sections = this.#sections;
    let innermost = sections.at(-1);
    while (innermost?.hasText && innermost.depth >= this.#depth) {
      innermost.draft.until = this.#textEnd;
      sections.pop();
      innermost = sections.at(-1);
    }
    this.#depth--;
    const last = sections.at(-1);
    if (last && !last.hasText) last.depth = Math.min(last.depth, this.#depth);
  }

  text(start: number, end: number): void {
    const last = this.#sections.at(-1);
    const draft = this.#openHeading?.draft;
    if (last) last.hasText = true;
    this.#textEnd = end;
    if (!draft) {
      if (this.#target?.isNamed) this.headings.push({ start, end: start, anchor: this.#target.id });
      this.#forgetIds();
      return;
    }
    if (draft.start < 0) draft.start = start;
    draft.end = end;
  }

  /** True if the parser is inside a link to a fragment of this page. */
  get isInLink(): boolean {
    return this.#linkDepth <= this.#depth;
  }

  /** Returns true if `text` is a heading's permalink symbol, such as ¶ or #. */
  isPermalink(text: string): boolean {
    return this.#openHeading !== undefined && this.isInLink && /^[^\p{L}\p{N}]{1,2}$/u.test(text);
  }

  #forgetIds(): void {
    if (this.#containers.length > 0) this.#containers = [];
    this.#target = undefined;
  }

  #finishHeading(draft: Draft, isTerm: boolean): void {
    const isHeading = !isTerm || draft.anchor !== undefined || this.#target?.isNamed === true;
    draft.anchor ??= this.#target?.isNamed ? this.#target.id : (this.#containers.at(-1) ?? this.#target)?.id;
    this.#openHeading = undefined;
    // An empty heading may exist only to carry the anchor of the text that follows it, so the ids in
    // `#containers` and `#target` are kept.
    if (draft.start < 0) return;
    this.#forgetIds();
    if (!isHeading) return;
    if (!isTerm) this.first ??= draft;
    this.headings.push(draft);
    this.#sections.push({ draft, depth: this.#depth, hasText: false });
  }
}
