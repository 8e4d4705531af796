// Reads the XML inside a zipped document as a stream, so that memory grows with its text and not with its markup.
// Elements and attributes are known by their local names.
import { posix } from "node:path";
import { unescape } from "node:querystring";
import { Parser } from "htmlparser2";
import { limits, overLimit } from "../../limits.js";
import { FieldCollector, splitTitle } from "../fields.js";

const CHUNK_BYTES = 2 ** 20;

export interface Visitor {
  /** The elements to pass over, with all that they hold. */
  readonly unread?: ReadonlySet<string>;
  /** `value` gives an attribute by its whole name, such as `r:id`, or else by its local name. */
  readonly open: (element: string, value: (attribute: string) => string | undefined) => void;
  readonly close?: (element: string) => void;
  readonly text?: (text: string) => void;
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

export function visitXml(xml: Uint8Array, name: string, visitor: Visitor): void {
  let depth = 0;
  let unreadFrom = Infinity;
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        if (++depth > limits.htmlDepth)
          throw overLimit(`${name} nests elements past`, `${limits.htmlDepth} levels`, "Save it as text.");
        if (visitor.unread?.has(localName(tag))) unreadFrom = Math.min(unreadFrom, depth);
        if (depth >= unreadFrom) return;
        visitor.open(
          localName(tag),
          (wanted) =>
            attributes[wanted] ?? Object.entries(attributes).find(([key]) => localName(key) === wanted)?.[1],
        );
      },
      onclosetag(tag) {
        if (depth < unreadFrom) visitor.close?.(localName(tag));
        if (depth-- === unreadFrom) unreadFrom = Infinity;
      },
      ontext(text) {
        if (depth < unreadFrom) visitor.text?.(text);
      },
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder();
  for (let at = 0; at < xml.length; at += CHUNK_BYTES)
    parser.write(decoder.decode(xml.subarray(at, at + CHUNK_BYTES), { stream: true }));
  if (depth > 0) throw new Error("The XML is cut short.");
}

/** The attributes that `wanted` names, for each element of this name in a part. A missing part has none. */
export function attributesIn(
  xml: Uint8Array | undefined,
  name: string,
  element: string,
  wanted: readonly string[],
): string[][] {
  const found: string[][] = [];
  visitXml(xml ?? new Uint8Array(), name, {
    open(other, value) {
      if (other === element) found.push(wanted.map((attribute) => value(attribute) ?? ""));
    },
  });
  return found;
}

/** The path in the archive of a part that another one refers to. */
export function partPath(from: string, reference: string): string {
  return posix.resolve("/", posix.dirname(from), unescape(reference.split("#")[0])).slice(1);
}

export function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

/** The Dublin Core elements that describe a document, and OpenDocument's additions, with the field that each becomes. */
const DESCRIBING: ReadonlyMap<string, string> = new Map([
  ["title", "title"],
  ["creator", "author"],
  ["date", "date"],
  ["subject", "keywords"],
  ["keyword", "keywords"],
]);

/** The title and the metadata in a part that holds Dublin Core. */
export function describedBy(xml: Uint8Array | undefined, name: string): ReturnType<typeof splitTitle> {
  const fields = new FieldCollector();
  let text = "";
  visitXml(xml ?? new Uint8Array(), name, {
    open: () => (text = ""),
    text: (more) => (text += more),
    close(element) {
      const field = DESCRIBING.get(element);
      if (field) fields.addItem(field, text);
    },
  });
  return splitTitle(fields.over());
}
