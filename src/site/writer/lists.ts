// Finds the pages that only list other pages: a blog's home page, its archive, and the pages of its tags.
// Such a page has entries, each of which names a page that it links to and may quote it, and has little text of its own.
import type { Metadata } from "../../model/reader.js";
import type { Span } from "../../text/passages.js";
import type { SiteAddresses } from "./addresses.js";
import { textOf } from "./marks.js";
import type { Selected } from "./selection.js";

/**
 * All lengths here are counts of letters and digits. A list may have this much text of its own, such as a greeting. Bare links are weaker
 * evidence than entries with headings or quotes, since a manual's page often ends with some.
 */
const MOST_OWN = { besideEntries: 500, besideLinks: 150 };
const MOST_OWN_SHARE = 0.25;
/** A very long list, such as a manual's index, may have more text of its own, up to this share. */
const NEGLIGIBLE_SHARE = 0.1;
const LEAST_LINKS = 3;
/** A line is a bare link if one link makes up this share of it, or if at least so many do, as in a cloud of tags. A few in a row are a menu. */
const LEAST_LINKED_SHARE = 0.6;
const LEAST_IN_CLOUD = 8;
/** So many lines of at most this length before and after an entry are its date, its month or a count. */
const CAPTION = { lines: 2, length: 40 };
/** A line quotes a page if that page has this much of the line's start. */
const QUOTED_START = 30;
const TEMPLATE_SHARE = 0.9;

interface Line {
  readonly length: number;
  readonly kind: "heading" | "link" | "quote" | "own";
}

interface Link {
  readonly start: number;
  readonly end: number;
  readonly target: Selected;
}

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

function remembered<Value>(compute: (page: Selected) => Value): (page: Selected) => Value {
  const known = new Map<Selected, Value>();
  return (page) => known.get(page) ?? (known.set(page, compute(page)).get(page) as Value);
}

/** The page that a line is a bare link to. `links` are those that overlap the line. */
function linkedPage(text: string, [from, to]: Span, links: readonly Link[]): Selected | undefined {
  const lengths = links.map(
    ({ start, end }) => lettersOf(text.slice(Math.max(from, start), Math.min(to, end))).length,
  );
  const worded = links.filter((_, at) => lengths[at] > 0);
  if (worded.length > 1 && worded.length < LEAST_IN_CLOUD) return undefined;
  const linked = lengths.reduce((sum, length) => sum + length, 0);
  return linked >= LEAST_LINKED_SHARE * lettersOf(text.slice(from, to)).length
    ? worded[0]?.target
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
  if (own > MOST_OWN_SHARE * all) return false;
  if (own > MOST_OWN.besideEntries) return own <= NEGLIGIBLE_SHARE * all;
  const entries = lines.filter(({ kind }) => kind === "heading" || kind === "quote");
  if (entries.reduce((sum, { length }) => sum + length, 0) > own) return true;
  return lines.filter(({ kind }) => kind === "link").length >= LEAST_LINKS && own <= MOST_OWN.besideLinks;
}

/** The short lines that nearly every page has, such as the site's name and its menu. */
function templateLines(pages: readonly Selected[]): Set<string> {
  const counts = new Map<string, number>();
  for (const { text } of pages)
    for (const line of new Set(text.match(/^.{1,100}$/gm))) counts.set(line, (counts.get(line) ?? 0) + 1);
  return new Set(
    [...counts].flatMap(([line, count]) => (count >= TEMPLATE_SHARE * pages.length ? line : [])),
  );
}

/** A site that has nothing but such pages keeps them. */
export function listPages(pages: readonly Selected[], addresses: SiteAddresses): Set<Selected> {
  const template = templateLines(pages.filter(({ links }) => links !== undefined));
  const linksOf = remembered((page): Link[] =>
    (page.links?.outgoing ?? []).flatMap(({ href, start, end }) => {
      const target = addresses.target(page, href);
      return target && target !== page ? { start, end, target } : [];
    }),
  );
  const targetsOf = remembered((page) => new Set(linksOf(page).map(({ target }) => target)));
  // A page goes by its title, with or without the site's name, and by its first heading.
  const namesOf = remembered(({ title, text, outline: [first] }) =>
    [title, ...title.split(/\s[-–—|·•»]\s/), first ? text.slice(first.start, first.end) : ""].map(lettersOf),
  );
  const contentOf = remembered(({ text, metadata }) =>
    lettersOf(`${textOf(JSON.parse(metadata) as Metadata, "description") ?? ""} ${text}`),
  );

  /** Says what each line of a page is. It stops, with no lines, once the page has shown too much text of its own. */
  function linesOf(page: Selected): Line[] {
    const { text, outline } = page;
    const links = linksOf(page);
    // A theme may lay an empty link over an entry, whose heading then names the page.
    const named = new Map(
      [...targetsOf(page)].flatMap((target) => namesOf(target).map((name) => [name, target] as const)),
    );
    const headingStarts = new Set(outline.map(({ start }) => start));
    const lines: Line[] = [];
    let quoted: Selected | undefined;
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
      // A post links to the page of its tag, which quotes the post. So text after a bare link is a quote only if no link leads back.
      if (entry && (isHeading || !targetsOf(entry).has(page))) quoted = entry;
      const isQuote =
        !entry && quoted !== undefined && contentOf(quoted).includes(letters.slice(0, QUOTED_START));
      const kind = entry ? (isHeading ? "heading" : "link") : isQuote ? "quote" : "own";
      lines.push({ length: letters.length, kind });
      if (kind === "own" && letters.length > CAPTION.length) prose += letters.length;
      if (prose > Math.max(MOST_OWN.besideEntries, NEGLIGIBLE_SHARE * text.length)) return [];
    }
    return lines;
  }

  const lists = pages.filter((page) => isList(linesOf(page)));
  return new Set(lists.length < pages.length ? lists : []);
}
