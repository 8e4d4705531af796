// What an HTML page says about itself, in meta tags, Open Graph, JSON-LD and microformats.
import { FieldCollector } from "../fields.js";
import type { Fields } from "../../json-values.js";
import { forbidsIndexing } from "./robots.js";
import { isNamedSidebar, tagSet } from "./tags.js";

const PLAIN_FIELDS = tagSet("author description");
const TAG_NAMES = tagSet("article:tag og:article:tag tags");
/** The names under which a meta tag gives the date of publication. */
const DATE_NAMES = tagSet(
  "article:published_time og:article:published_time datepublished date dc.date dcterms.date dcterms.created dcterms.issued pubdate",
);
/** A sidebar has the tags and dates of other pages, and `<noscript>` may redirect only the visitors who have no scripts. */
const IGNORED = tagSet("aside noscript template svg");
const REDIRECT = /^\s*\d+\s*[;,]\s*url\s*=\s*/i;

/** Hugo gives a page with no date the year 1. */
const isDate = (text: string | undefined): text is string => Boolean(text) && !text?.startsWith("0001");

/** A collector is told of every element of a page, also of those whose text is not read. */
export class MetadataCollector {
  /** The address that the page gives as its own. */
  canonical: string | undefined;
  readonly #stated: Fields = {};
  readonly #lists: FieldCollector = new FieldCollector();
  #statedDate: string | undefined;
  readonly #times: Set<string> = new Set();
  /** How deep the parser is inside an element that does not describe this page. */
  #ignoredDepth: number = 0;
  /** The element whose text is wanted, with its text so far. */
  #inside: { readonly tag: string; text: string } | undefined;

  open(tag: string, attributes: Record<string, string>): void {
    if (this.#ignoredDepth > 0 || IGNORED.has(tag) || isNamedSidebar(tag, attributes)) this.#ignoredDepth++;
    else if (tag === "meta") this.#meta(attributes);
    else if (tag === "link" && attributes.rel === "canonical") this.canonical = attributes.href;
    else if (tag === "time" && isDate(attributes.datetime)) {
      this.#times.add(attributes.datetime);
      const marks = `${attributes.itemprop} ${attributes.class}`;
      if (/published/i.test(marks) || attributes.pubdate !== undefined)
        this.#statedDate ??= attributes.datetime;
    } else if (
      tag === "a" ? attributes.rel?.split(" ").includes("tag") : attributes.type === "application/ld+json"
    )
      this.#inside = { tag, text: "" };
  }

  text(text: string): void {
    if (this.#inside) this.#inside.text += text;
  }

  close(tag: string): void {
    if (this.#ignoredDepth > 0) this.#ignoredDepth--;
    if (this.#inside?.tag !== tag) return;
    const { text } = this.#inside;
    this.#inside = undefined;
    if (tag === "a") return this.#lists.addItem("tags", text.replace(/\s+/g, " ").replace(/^ ?#/, ""));
    const date = /"datePublished"\s*:\s*"([\w :.+-]{4,40})"/.exec(text)?.[1];
    if (isDate(date)) this.#statedDate ??= date;
  }

  /** The page's fields, with those of its front matter. A page with no tags has its keywords as tags. */
  fields(frontMatter: Fields): Fields {
    // A page that shows one time only is taken to be of that date.
    const [date] = this.#statedDate ? [this.#statedDate] : this.#times.size === 1 ? this.#times : [];
    if (date !== undefined && /\d{4}/.test(date)) this.#lists.add("date", date);
    const fields = this.#lists.over({ ...frontMatter, ...this.#stated });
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
