// Parses the XML parts of a zipped document as a stream of events (SAX style), so that memory grows with the
// text and not with the markup. Elements and attributes are matched by local name, without the namespace
// prefix.
import { posix } from "node:path";
import { unescape } from "node:querystring";
import { Parser } from "htmlparser2";
import { limits, overLimit } from "../../limits.js";
import { FieldCollector, splitTitle } from "../fields.js";

const CHUNK_BYTES = 2 ** 20;

/** The callbacks that `visitXml` calls. Each element is passed by its local name. */
export interface Visitor {
  /** The local names of the elements to skip, with all their descendants. */
  readonly skipped?: ReadonlySet<string>;
  /**
   * Called at each start tag. `value` looks up an attribute by its qualified name, such as `r:id`, or else by
   * its local name.
   */
  readonly open: (element: string, value: (attribute: string) => string | undefined) => void;
  readonly close?: (element: string) => void;
  readonly text?: (text: string) => void;
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

/** Parses an XML part and reports its elements and text to `visitor`. `name` names the file in messages. */
export function visitXml(xml: Uint8Array, name: string, visitor: Visitor): void {
  let depth = 0;
  // The depth of the outermost skipped element that is open, or Infinity if there is none.
  let skippedDepth = Infinity;
  const parser = new Parser(
    {
      onopentag(tag, attributes) {
        depth++;
        if (depth > limits.htmlDepth)
          throw overLimit(`${name} nests elements past`, `${limits.htmlDepth} levels`, "Save it as text.");
        if (visitor.skipped?.has(localName(tag))) skippedDepth = Math.min(skippedDepth, depth);
        if (depth >= skippedDepth) return;
        visitor.open(
          localName(tag),
          (wanted) =>
            attributes[wanted] ?? Object.entries(attributes).find(([key]) => localName(key) === wanted)?.[1],
        );
      },
      onclosetag(tag) {
        if (depth < skippedDepth) visitor.close?.(localName(tag));
        if (depth === skippedDepth) skippedDepth = Infinity;
        depth--;
      },
      ontext(text) {
        if (depth < skippedDepth) visitor.text?.(text);
      },
    },
    { xmlMode: true },
  );
  const decoder = new TextDecoder();
  for (let at = 0; at < xml.length; at += CHUNK_BYTES)
    parser.write(decoder.decode(xml.subarray(at, at + CHUNK_BYTES), { stream: true }));
  if (depth > 0) throw new Error("The XML is cut short.");
}

/**
 * Returns the values of the `wanted` attributes for each `element` in an XML part. A missing attribute is "",
 * and a missing part has no elements.
 */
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

/** Resolves a URL `reference` that occurs in the part `from` to a path in the archive. */
export function partPath(from: string, reference: string): string {
  return posix.resolve("/", posix.dirname(from), unescape(reference.split("#")[0])).slice(1);
}

export function escapeHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

/** Maps Dublin Core elements, and OpenDocument's `meta:keyword`, to the metadata fields that they become. */
const METADATA_FIELDS: ReadonlyMap<string, string> = new Map([
  ["title", "title"],
  ["creator", "author"],
  ["date", "date"],
  ["subject", "keywords"],
  ["keyword", "keywords"],
]);

/** Reads the title and the metadata from an XML part that contains Dublin Core elements. */
export function readDublinCore(xml: Uint8Array | undefined, name: string): ReturnType<typeof splitTitle> {
  const fields = new FieldCollector();
  let text = "";
  visitXml(xml ?? new Uint8Array(), name, {
    open() {
      text = "";
    },
    text(more) {
      text += more;
    },
    close(element) {
      const field = METADATA_FIELDS.get(element);
      if (field) fields.addItem(field, text);
    },
  });
  return splitTitle(fields.mergedWith());
}
