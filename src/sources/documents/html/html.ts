import { Parser } from "htmlparser2";
import { limits, overLimit } from "../../limits.js";
import { countLineFeeds } from "../../lines.js";
import { checkMarkup } from "../../memory.js";
import type { Extracted } from "../content.js";
import { Outliner } from "./outline.js";
import { gapAround, tagSet, widerGap } from "./tags.js";
import { isMarkAfter, isMarkBefore } from "../marks.js";
import { forbidsIndexing } from "./robots.js";

const UNREAD = tagSet("script style template noscript nav svg iframe select button rp annotation");
const UNREAD_ROLES = tagSet("navigation search menu menubar");
const METADATA = tagSet("author description keywords");
const REDIRECT = /^\s*\d+\s*[;,]\s*url\s*=\s*/i;
/** Any white space but a single blank, which is nearly all of it and needs no replacing. */
const UNEVEN_SPACE = /\s{2,}|[^\S ]/g;

interface Visitor {
  /** Called at both ends of every element that is read; `attributes` at its start only. */
  edge: (tag: string, attributes?: Record<string, string>) => void;
  /** `offset` is where the text starts in the source. */
  text: (text: string, offset: number) => void;
}

const HIDING_STYLE =
  /(?:^|[\s;])(?:display\s*:\s*none|visibility\s*:\s*(?:hidden|collapse)|content-visibility\s*:\s*hidden)/i;

/** Whether an element's own markup hides it. A whole page is hidden only until its script has run. */
function isHidden(tag: string, attributes: Record<string, string>): boolean {
  const { hidden, style = "", open, "aria-hidden": ariaHidden } = attributes;
  if (tag === "html" || tag === "body") return false;
  return (
    (hidden !== undefined && hidden.toLowerCase() !== "until-found") ||
    ariaHidden?.toLowerCase() === "true" ||
    HIDING_STYLE.test(style) ||
    (tag === "dialog" && open === undefined)
  );
}

/** Visits what a reader of the page would read: no scripts, styles or navigation. */
function visit(html: string, name: string, visitor: Visitor, visibleOnly: boolean = false): void {
  checkMarkup(name, html, "html");
  let depth = 0;
  let unreadFrom = Infinity;
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        if (++depth > limits.htmlDepth) {
          const limit = `${limits.htmlDepth} levels`;
          throw overLimit(`${name} nests elements past`, limit, "Save it as text.");
        }
        const isUnread =
          UNREAD.has(tag) || UNREAD_ROLES.has(attributes.role) || (visibleOnly && isHidden(tag, attributes));
        if (isUnread) unreadFrom = Math.min(unreadFrom, depth);
        if (depth < unreadFrom) visitor.edge(tag, attributes);
      },
      onclosetag(tag) {
        if (depth === unreadFrom) {
          unreadFrom = Infinity;
          if (tag !== "rp") visitor.text(" ", parser.startIndex);
        } else if (depth < unreadFrom) visitor.edge(tag);
        depth--;
      },
      ontext(text) {
        if (depth < unreadFrom) visitor.text(text, parser.startIndex);
      },
    },
    { recognizeSelfClosing: true },
  );
  parser.end(html);
}

interface PageOptions {
  /** Those of the page's front matter. */
  readonly fields?: Record<string, unknown>;
  readonly visibleOnly?: boolean;
}

/** A page as paragraphs. Its title is `<title>`, or that of its front matter, or else the first heading. */
export function readHtml(
  html: string,
  name: string,
  { fields = {}, visibleOnly }: PageOptions = {},
): Extracted {
  const { title: givenTitle, ...metadata } = fields;
  const outliner = new Outliner();
  let [text, gap, title] = ["", "", ""];
  let [inTitle, inPre, inSup, inRuby] = [false, false, false, false];
  /** The end of the text so far, and whether that is raised. */
  let [tail, wasRaised] = ["", false];
  /** A ruby's reading would split the word that it stands over, so it follows its paragraph. */
  let readings = "";
  const widenGap = (to: string): void => void (gap = widerGap(gap, to));
  const visitor: Visitor = {
    edge(tag, attributes) {
      const opens = attributes !== undefined;
      widenGap(gapAround(tag));
      if (opens) outliner.open(tag, attributes);
      else outliner.close();
      if (tag === "title") inTitle = opens;
      else if (tag === "pre") inPre = opens;
      else if (tag === "sup") inSup = opens;
      else if (tag === "rt") inRuby = opens;
      else if (tag === "ruby" && !opens) readings += " ";
      else if (tag === "meta" && attributes?.content) {
        const key = attributes.name?.toLowerCase();
        if (METADATA.has(key)) metadata[key] = attributes.content;
        else if (key === "robots" && forbidsIndexing(attributes.content))
          metadata.robots = attributes.content;
        else if (/^refresh$/i.test(attributes["http-equiv"] ?? "") && REDIRECT.test(attributes.content))
          metadata.redirect = attributes.content.replace(REDIRECT, "");
      }
    },
    text(typed) {
      if (inTitle) return void (title += typed);
      if (inRuby) return void (readings += typed.replace(/\s+/g, " "));
      const spaced = inPre ? typed : typed.replace(UNEVEN_SPACE, " ");
      const words = inPre ? spaced : spaced.trim();
      if (!inPre && spaced.startsWith(" ")) widenGap(" ");
      if (words === "" || outliner.isPermalink(words)) return;
      const isRaised = inSup || (outliner.isInLink && words.length <= 3 && /^\d+$/.test(words));
      if (
        gap === "" &&
        isRaised !== wasRaised &&
        (isRaised ? isMarkAfter : isMarkBefore)(tail.slice(-3), words)
      )
        widenGap(" ");
      if (readings !== "" && gap[0] === "\n")
        [text, readings] = [`${text}\n${readings.trim()}`.trimEnd(), ""];
      tail = gap === "" && words.length < 3 ? tail.slice(-3) + words : words;
      wasRaised = isRaised;
      const added = text === "" ? words.trimStart() : gap + words;
      text += added;
      outliner.text(text.length - Math.min(added.length, words.length), text.length);
      gap = !inPre && spaced.endsWith(" ") ? " " : "";
    },
  };
  visit(html, name, visitor, visibleOnly);
  const { headings: outline, first } = outliner;
  return {
    title:
      title.trim() ||
      (typeof givenTitle === "string" && givenTitle) ||
      (first && text.slice(first.start, first.end)),
    text: `${text}\n${readings.trim()}`.trimEnd(),
    metadata,
    outline,
  };
}

/** The text of HTML inside Markdown, each word on the line where it was typed. */
export function stripTags(html: string, name: string): string {
  let text = "";
  let [reached, last] = [0, ""];
  visit(html, name, {
    edge(tag, attributes) {
      const isMark = tag === "sup" && attributes && isMarkAfter(last, "1");
      if (isMark || tag === "rt" || gapAround(tag)) text += " ";
    },
    text(typed, offset) {
      const start = Math.max(offset, reached);
      text += "\n".repeat(countLineFeeds(html, reached, start));
      // An entity is reported decoded, so it alone differs from the source.
      const isEntity = !html.startsWith(typed, start);
      text += isEntity ? typed.replace("\n", " ") : typed;
      [reached, last] = [isEntity ? start : start + typed.length, typed.slice(-3)];
    },
  });
  return text + "\n".repeat(countLineFeeds(html, reached));
}
