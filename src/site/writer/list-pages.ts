// Detects the pages that only list other pages, such as a blog's home page, its archive and its tag pages. A
// list page has little text of its own. It consists of entries, each of which names a page that it links to,
// and may quote that page.
import type { Metadata } from "../../model/reader.js";
import type { Span } from "../../text/passages.js";
import type { SiteAddresses } from "./addresses.js";
import { fieldText } from "./publish-rules.js";
import type { SelectedDocument } from "./selection.js";

/**
 * The maximum letters and digits of a list page's own text, such as a greeting, that is not part of an entry.
 * `besideLinks` applies if the entries are only links, without headings or quotes. It is lower because a
 * manual's page often ends with a few links.
 */
const MAX_OWN_TEXT = { besideEntries: 500, besideLinks: 150 };
/** A page is not a list page if more than this share of its letters and digits is outside the list's entries. */
const MAX_OWN_SHARE = 0.25;
/**
 * A very long list page, such as a manual's index, may exceed `MAX_OWN_TEXT` if the text outside its entries
 * is at most this share of the page.
 */
const NEGLIGIBLE_SHARE = 0.1;
const MIN_LINKS = 3;
/** The minimum share of a line's letters and digits that must be link text for it to count as a bare link. */
const MIN_LINKED_SHARE = 0.6;
/**
 * The minimum number of links for a line with several to count as a list entry, as a tag cloud does. A line
 * with fewer is a menu.
 */
const MIN_LINKS_IN_CLOUD = 8;
/**
 * A line of at most `length` letters and digits, within `lines` lines of a list entry, is treated as its
 * caption, such as a date or a count.
 */
const CAPTION = { lines: 2, length: 40 };
/**
 * The number of a line's first letters and digits that a linked page must contain for the line to count as a
 * quote from it.
 */
const QUOTE_PREFIX_LENGTH = 30;
const TEMPLATE_SHARE = 0.9;

interface Line {
  readonly length: number;
  readonly kind: "heading" | "link" | "quote" | "own";
}

interface Link {
  readonly start: number;
  readonly end: number;
  readonly target: SelectedDocument;
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

function memoise<Value>(compute: (page: SelectedDocument) => Value): (page: SelectedDocument) => Value {
  const known = new Map<SelectedDocument, Value>();
  return (page) => {
    let value = known.get(page);
    if (value === undefined) {
      value = compute(page);
      known.set(page, value);
    }
    return value;
  };
}

/**
 * Returns the page that a line links to, if the line is a bare link: one that is mostly link text. `links`
 * are the links that overlap the line.
 */
function linkedPage(text: string, [from, to]: Span, links: readonly Link[]): SelectedDocument | undefined {
  const lengths = links.map(
    ({ start, end }) => lettersOf(text.slice(Math.max(from, start), Math.min(to, end))).length,
  );
  const linksWithText = links.filter((_, at) => lengths[at] > 0);
  if (linksWithText.length > 1 && linksWithText.length < MIN_LINKS_IN_CLOUD) return undefined;
  const linked = lengths.reduce((sum, length) => sum + length, 0);
  return linked >= MIN_LINKED_SHARE * lettersOf(text.slice(from, to)).length
    ? linksWithText[0]?.target
    : undefined;
}

function isList(lines: readonly Line[]): boolean {
  let own = 0;
  let all = 0;
  lines.forEach(({ length, kind }, at) => {
    const around = lines.slice(Math.max(0, at - CAPTION.lines), at + CAPTION.lines + 1);
    const isCaption = length <= CAPTION.length && around.some((other) => other.kind !== "own");
    if (kind === "own" && !isCaption) own += length;
    all += length;
  });
  if (own > MAX_OWN_SHARE * all) return false;
  if (own > MAX_OWN_TEXT.besideEntries) return own <= NEGLIGIBLE_SHARE * all;
  const entries = lines.filter(({ kind }) => kind === "heading" || kind === "quote");
  if (entries.reduce((sum, { length }) => sum + length, 0) > own) return true;
  return lines.filter(({ kind }) => kind === "link").length >= MIN_LINKS && own <= MAX_OWN_TEXT.besideLinks;
}

/** Returns the short lines that nearly every page contains, such as the site's name and its menu. */
function templateLines(pages: readonly SelectedDocument[]): Set<string> {
  const counts = new Map<string, number>();
  for (const { text } of pages)
    for (const line of new Set(text.match(/^.{1,100}$/gm))) counts.set(line, (counts.get(line) ?? 0) + 1);
  return new Set(
    [...counts].flatMap(([line, count]) => (count >= TEMPLATE_SHARE * pages.length ? line : [])),
  );
}

/**
 * Returns the pages that only list other pages. If every page is such a list, returns none, so that the site
 * keeps them.
 */
export function findListPages(
  pages: readonly SelectedDocument[],
  addresses: SiteAddresses,
): Set<SelectedDocument> {
  const template = templateLines(pages.filter(({ links }) => links !== undefined));
  const linksOf = memoise((page): Link[] =>
    (page.links?.outgoing ?? []).flatMap(({ href, start, end }) => {
      const target = addresses.target(page, href);
      return target && target !== page ? { start, end, target } : [];
    }),
  );
  const targetsOf = memoise((page) => new Set(linksOf(page).map(({ target }) => target)));
  // A page's names are its title, each part of the title around a separator (to drop the site's name), and
  // its first heading.
  const namesOf = memoise(({ title, text, outline: [first] }) =>
    [title, ...title.split(/\s[-–—|·•»]\s/), first ? text.slice(first.start, first.end) : ""].map(lettersOf),
  );
  const contentOf = memoise(({ text, metadata }) =>
    lettersOf(`${fieldText(JSON.parse(metadata) as Metadata, "description") ?? ""} ${text}`),
  );

  /**
   * Classifies each line of a page as a list entry's heading, a bare link, a quote from the linked page, or
   * the page's own text. Returns no lines as soon as the page has too much text of its own to be a list.
   */
  function linesOf(page: SelectedDocument): Line[] {
    const { text, outline } = page;
    const links = linksOf(page);
    // A theme may overlay an entry with a link that has no text, so a line is also an entry if it is the name
    // of a linked page.
    const named = new Map(
      [...targetsOf(page)].flatMap((target) => namesOf(target).map((name) => [name, target] as const)),
    );
    const headingStarts = new Set(outline.map(({ start }) => start));
    const lines: Line[] = [];
    let quoted: SelectedDocument | undefined;
    let firstLink = 0;
    let prose = 0;
    for (const { 0: line, index: start } of links.length > 0 ? text.matchAll(/[^\n]+/g) : []) {
      const end = start + line.length;
      const letters = lettersOf(line);
      while (links[firstLink]?.end <= start) firstLink++;
      let lastLink = firstLink;
      while (links[lastLink]?.start < end) lastLink++;
      const linked = linkedPage(text, [start, end], links.slice(firstLink, lastLink));
      if (letters === "" || template.has(line) || (!linked && namesOf(page).includes(letters))) continue;
      const entry = linked ?? named.get(letters);
      const isHeading = headingStarts.has(start);
      // Text after a link that is not a heading counts as a quote only if the target does not link back.
      // Otherwise a post would seem to quote its own tag page, which in fact quotes the post.
      if (entry && (isHeading || !targetsOf(entry).has(page))) quoted = entry;
      const isQuote =
        !entry && quoted !== undefined && contentOf(quoted).includes(letters.slice(0, QUOTE_PREFIX_LENGTH));
      let kind: Line["kind"] = "own";
      if (entry) kind = isHeading ? "heading" : "link";
      else if (isQuote) kind = "quote";
      lines.push({ length: letters.length, kind });
      if (kind === "own" && letters.length > CAPTION.length) prose += letters.length;
      if (prose > Math.max(MAX_OWN_TEXT.besideEntries, NEGLIGIBLE_SHARE * text.length)) return [];
    }
    return lines;
  }

  const lists = pages.filter((page) => isList(linesOf(page)));
  return new Set(lists.length < pages.length ? lists : []);
}
