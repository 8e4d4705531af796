// Collects an HTML page's metadata from meta tags, Open Graph, JSON-LD and microformats.
import { FieldCollector } from "../fields.js";
import type { Fields } from "../../json-values.js";
import { forbidsIndexing } from "./robots.js";
import { isNamedSidebar, tagSet } from "./tags.js";

const PLAIN_FIELDS = tagSet("author description");
const TAG_NAMES = tagSet("article:tag og:article:tag tags");
/** The names of the meta tags that contain the date of publication. */
const DATE_NAMES = tagSet(
  "article:published_time og:article:published_time datepublished date dc.date dcterms.date dcterms.created dcterms.issued pubdate",
);
/**
 * The elements whose metadata is ignored. A sidebar has the tags and dates of other pages, and a redirect in
 * `<noscript>` applies only to visitors without scripts.
 */
const IGNORED = tagSet("aside noscript template svg");
/** Matches the start of a meta refresh that redirects, such as `0; url=` in `0; url=/new-page/`. */
const REDIRECT = /^\s*\d+\s*[;,]\s*url\s*=\s*/i;

/** Returns true unless a date is missing or in the year 0001, which Hugo writes for a page without a date. */
const isDate = (text: string | undefined): text is string => Boolean(text) && !text?.startsWith("0001");

/** Collects a page's metadata. It must be told of every element, including those whose text is skipped. */
export class MetadataCollector {
  /** The page's canonical URL, from `<link rel="canonical">` or else `og:url`. */
  canonical: string | undefined;
  readonly #stated: Fields = {};
  readonly #lists: FieldCollector = new FieldCollector();
  #statedDate: string | undefined;
  readonly #times: Set<string> = new Set();
  /**
   * The parser's depth inside an element that does not describe this page, such as a sidebar. Zero outside
   * one.
   */
  #ignoredDepth: number = 0;
  /** The open `<a rel="tag">` or JSON-LD script, with its text so far. */
  #capture: { readonly tag: string; text: string } | undefined;

  open(tag: string, attributes: Record<string, string>): void {
    if (this.#ignoredDepth > 0 || IGNORED.has(tag) || isNamedSidebar(tag, attributes)) this.#ignoredDepth++;
    else if (tag === "meta") this.#meta(attributes);
    else if (tag === "link" && attributes.rel === "canonical") this.canonical = attributes.href;
    else if (tag === "time" && isDate(attributes.datetime)) {
      this.#times.add(attributes.datetime);
      const labels = `${attributes.itemprop} ${attributes.class}`;
      if (/published/i.test(labels) || attributes.pubdate !== undefined)
        this.#statedDate ??= attributes.datetime;
    } else if (
      tag === "a" ? attributes.rel?.split(" ").includes("tag") : attributes.type === "application/ld+json"
    )
      this.#capture = { tag, text: "" };
  }

  text(text: string): void {
    if (this.#capture) this.#capture.text += text;
  }

  close(tag: string): void {
    if (this.#ignoredDepth > 0) this.#ignoredDepth--;
    if (this.#capture?.tag !== tag) return;
    const { text } = this.#capture;
    this.#capture = undefined;
    if (tag === "a") {
      this.#lists.addItem("tags", text.replace(/\s+/g, " ").replace(/^ ?#/, ""));
      return;
    }
    const date = /"datePublished"\s*:\s*"([\w :.+-]{4,40})"/.exec(text)?.[1];
    if (isDate(date)) this.#statedDate ??= date;
  }

  /**
   * Returns the page's fields, merged with those of its front matter. A page without tags uses its keywords
   * as tags.
   */
  fields(frontMatter: Fields): Fields {
    // If a page declares no date and its `<time>` elements all have one value, that value is its date.
    const onlyTime = this.#times.size === 1 ? [...this.#times][0] : undefined;
    const date = this.#statedDate || onlyTime;
    if (date !== undefined && /\d{4}/.test(date)) this.#lists.add("date", date);
    const fields = this.#lists.mergedWith({ ...frontMatter, ...this.#stated });
    return fields.tags === undefined && fields.keywords !== undefined
      ? { ...fields, tags: fields.keywords }
      : fields;
  }

  #meta({ content, name, property, itemprop, "http-equiv": header = "" }: Record<string, string>): void {
    if (!content) return;
    const key = (name ?? property ?? itemprop ?? "").toLowerCase();
    if (PLAIN_FIELDS.has(key)) this.#stated[key] = content;
    else if (key === "keywords") this.#lists.add("keywords", content);
    else if (TAG_NAMES.has(key)) this.#lists.add("tags", content);
    else if (DATE_NAMES.has(key) && isDate(content)) this.#statedDate ??= content;
    else if (key === "og:url") this.canonical ??= content;
    else if (key === "robots" && forbidsIndexing(content)) this.#stated.robots = content;
    else if (/^refresh$/i.test(header) && REDIRECT.test(content))
      this.#stated.redirect = content.replace(REDIRECT, "");
  }
}
