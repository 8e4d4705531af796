import type { Heading } from "../../../text/outline.js";
import { tagSet } from "./tags.js";

/** The id of one of these leads to the whole page or into a form, and not to a place in the text. */
const NO_PLACES = tagSet("html body main form input label textarea output fieldset");

type Draft = { -readonly [Key in keyof Heading]: Heading[Key] };

/**
 * Finds a page's headings as its elements and text go by. A term of a definition list is one if it can be linked to.
 * An `<a name>` that no heading follows is a bookmark.
 */
export class Outliner {
  readonly headings: Draft[] = [];
  /** The first of h1 to h6. */
  first: Heading | undefined;
  #depth: number = 0;
  /** The end of the text so far. */
  #reached: number = 0;
  /** The elements with an id that have opened since that text and are still open, outermost first. */
  #holders: { readonly id: string; readonly depth: number }[] = [];
  /** The last empty `<a>` or `<span>` with an id since that text. Such an element exists only to be linked to. */
  #target: { readonly id: string; readonly isNamed: boolean } | undefined;
  /** The heading that is being read. */
  #inside: { readonly draft: Draft; readonly depth: number; readonly isTerm: boolean } | undefined;
  /** The depth of the link to a place in this page that is being read. */
  #linkDepth: number = Infinity;
  /** A section ends with the innermost element that holds both its heading and the text after that. */
  readonly #sections: { readonly draft: Draft; depth: number; hasText: boolean }[] = [];

  open(tag: string, attributes: Record<string, string>): void {
    this.#depth++;
    const name = tag === "a" && attributes.href === undefined ? attributes.name : undefined;
    const stated = attributes.id || (tag === "a" && attributes.name);
    const id = stated && !NO_PLACES.has(tag) ? stated : undefined;
    if (tag === "a" && attributes.href?.startsWith("#")) this.#linkDepth = this.#depth;
    if (this.#inside) this.#inside.draft.anchor ??= id;
    else if (tag === "dt" || /^h[1-6]$/.test(tag))
      this.#inside = { draft: { start: -1, end: -1, anchor: id }, depth: this.#depth, isTerm: tag === "dt" };
    else if (id !== undefined && (tag === "a" || tag === "span"))
      this.#target = { id, isNamed: Boolean(name) };
    else if (id !== undefined) this.#holders.push({ id, depth: this.#depth });
  }

  close(): void {
    if (this.#depth === this.#linkDepth) this.#linkDepth = Infinity;
    if (this.#depth === this.#inside?.depth) this.#finishHeading(this.#inside.draft, this.#inside.isTerm);
    if (this.#depth === this.#holders.at(-1)?.depth) this.#holders.pop();
    const sections = this.#sections;
    for (let last; (last = sections.at(-1))?.hasText && last.depth >= this.#depth; sections.pop())
      last.draft.until = this.#reached;
    this.#depth--;
    const last = sections.at(-1);
    if (last && !last.hasText) last.depth = Math.min(last.depth, this.#depth);
  }

  text(start: number, end: number): void {
    const last = this.#sections.at(-1);
    const draft = this.#inside?.draft;
    if (last) last.hasText = true;
    this.#reached = end;
    if (!draft) {
      if (this.#target?.isNamed) this.headings.push({ start, end: start, anchor: this.#target.id });
      return this.#forgetIds();
    }
    if (draft.start < 0) draft.start = start;
    draft.end = end;
  }

  /** Whether the text is in a link to a place in this page. */
  get isInLink(): boolean {
    return this.#linkDepth <= this.#depth;
  }

  /** Whether this text is the ¶ or # by which a heading links to itself. */
  isPermalink(text: string): boolean {
    return this.#inside !== undefined && this.isInLink && /^[^\p{L}\p{N}]{1,2}$/u.test(text);
  }

  #forgetIds(): void {
    if (this.#holders.length > 0) this.#holders = [];
    this.#target = undefined;
  }

  #finishHeading(draft: Draft, isTerm: boolean): void {
    const isHeading = !isTerm || draft.anchor !== undefined || this.#target?.isNamed === true;
    draft.anchor ??= this.#target?.isNamed ? this.#target.id : (this.#holders.at(-1) ?? this.#target)?.id;
    this.#inside = undefined;
    // An empty heading may only hold the anchor of the text that follows it.
    if (draft.start < 0) return;
    this.#forgetIds();
    if (!isHeading) return;
    if (!isTerm) this.first ??= draft;
    this.headings.push(draft);
    this.#sections.push({ draft, depth: this.#depth, hasText: false });
  }
}
