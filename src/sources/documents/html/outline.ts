import type { Heading } from "../../../text/outline.js";

type Draft = { -readonly [Key in keyof Heading]: Heading[Key] };

/** Finds a page's headings as its elements and text go by. A term of a definition list is one if it can be linked to. */
export class Outliner {
  readonly headings: Draft[] = [];
  /** The first of h1 to h6. */
  first: Heading | undefined;
  #depth: number = 0;
  /** The end of the text so far, and the last id since then. */
  #reached: number = 0;
  #anchor: string | undefined;
  /** The heading that is being read. */
  #inside: { readonly draft: Draft; readonly depth: number; readonly isTerm: boolean } | undefined;
  /** The depth of the link to a place in this page that is being read. */
  #linkDepth: number = Infinity;
  /** A section ends with the innermost element that holds both its heading and the text after that. */
  readonly #sections: { readonly draft: Draft; depth: number; hasText: boolean }[] = [];

  open(tag: string, attributes: Record<string, string>): void {
    this.#depth++;
    const id = attributes.id || (tag === "a" && attributes.name) || undefined;
    if (tag === "a" && attributes.href?.startsWith("#")) this.#linkDepth = this.#depth;
    if (this.#inside) this.#inside.draft.anchor ??= id;
    else if (tag === "dt" || /^h[1-6]$/.test(tag))
      this.#inside = { draft: { start: -1, end: -1, anchor: id }, depth: this.#depth, isTerm: tag === "dt" };
    else this.#anchor = id ?? this.#anchor;
  }

  close(): void {
    if (this.#depth === this.#linkDepth) this.#linkDepth = Infinity;
    if (this.#depth === this.#inside?.depth) this.#finishHeading(this.#inside.draft, this.#inside.isTerm);
    const sections = this.#sections;
    for (let last; (last = sections.at(-1))?.hasText && last.depth >= this.#depth; sections.pop())
      last.draft.until = this.#reached;
    this.#depth--;
    const last = sections.at(-1);
    if (last && !last.hasText) last.depth = Math.min(last.depth, this.#depth);
  }

  text(start: number, end: number): void {
    const [last, draft] = [this.#sections.at(-1), this.#inside?.draft];
    if (last) last.hasText = true;
    this.#reached = end;
    if (!draft) return void (this.#anchor = undefined);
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

  #finishHeading(draft: Draft, isTerm: boolean): void {
    const isHeading = draft.end > draft.start && (!isTerm || draft.anchor !== undefined);
    draft.anchor ??= this.#anchor;
    this.#inside = this.#anchor = undefined;
    if (!isHeading) return;
    if (!isTerm) this.first ??= draft;
    this.headings.push(draft);
    this.#sections.push({ draft, depth: this.#depth, hasText: false });
  }
}
