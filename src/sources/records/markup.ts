// Removes HTML and JATS markup from records. A record does not say whether its text is HTML, and many mix it
// with plain text: "p<0.05 in <i>E. coli</i>". So a tag is removed only if it has a known name, well-formed
// attributes and, as a rule, a matching end tag.
import { decodeHTMLStrict } from "entities/decode";
import { gapAround, tagSet, widerGap } from "../documents/html/tags.js";
import { isFootnoteMarkAfter } from "../documents/marks.js";

/** The inline elements of HTML, JATS and MathML. */
const INLINE = tagSet(
  "a abbr b bdi bdo big body cite code del em font head html i ins kbd mark q s samp small span strike strong sub sup tbody tfoot thead time tt u var " +
    "alternatives semantics bold email ext-link inf inline-formula italic monospace named-content sc scp styled-content underline uri xref " +
    "math mfrac mi mn mo mover mrow mspace msqrt mstyle msub msubsup msup mtext",
);
/** The block elements of JATS and of PubMed's own XML. */
const BLOCKS = tagSet(
  "abstract abstracttext break disp-formula disp-quote list list-item para sec simple-para title",
);
/** The HTML elements that may occur without an end tag. */
const UNPAIRED = tagSet("br hr img p li wbr");
const CODE = tagSet("script style");
const SKIPPED = new Set([...CODE, "annotation", "tex-math"]);

/**
 * Matches Markdown code between backticks (group 1), a comment, a declaration, or a tag such as `<a
 * href="x">`. For a tag, it captures the slash of an end tag, the name, and the slash of an empty element
 * such as `<br/>`.
 */
const CODE_OR_TAG =
  /(```|`[^`\n]{1,200}`)|<!--[^]{0,2000}?-->|<!doctype [^<>]*>|<\?xml [^<>]*>|<(\/?)((?:[a-z][a-z\d]{0,11}:)?[a-z][a-z\d-]{0,30})(?:\s+[\w:.-]+\s*=\s*(?:"[^"]{0,5000}"|'[^']{0,5000}'|[^\s"'<>]+)|(?<=["'])\s+[a-z-]+){0,40}\s*(\/?)>/gi;

const CDATA = /^\s*<!\[CDATA\[([^]*)\]\]>\s*$/;

/** Removes the tags from a record's title or text, and decodes its entities. Plain text is returned unchanged. */
export function withoutMarkup(raw: string): string {
  if (!raw.includes("<") && !raw.includes("&")) return raw;
  const text = withoutTags(CDATA.exec(raw)?.[1] ?? raw);
  if (text === raw) return text;
  // Some feeds escape their HTML a second time, as in `&lt;p&gt;`, so the decoded text needs a second pass.
  return /^\s*(?:<[^<>]*>\s*){0,3}&lt;/.test(raw) && !/<(?:code|pre)\b/i.test(raw) ? withoutTags(text) : text;
}

function decodeEntities(text: string): string {
  return text.includes("&") ? decodeHTMLStrict(text) : text;
}

function withoutTags(raw: string): string {
  const pieces = raw.includes(">") ? [...raw.matchAll(CODE_OR_TAG)] : [];
  if (pieces.length === 0) return decodeEntities(raw);
  const [opened, closed] = ["", "/"].map(
    (slash) => new Set(pieces.flatMap((piece) => (piece[2] === slash ? piece[3].toLowerCase() : []))),
  );
  // If the text starts with a tag and has end tags, its line breaks are only white space, as in HTML.
  const isAllMarkup =
    pieces[0].index === raw.search(/\S/) && !pieces[0][1] && !opened.has("pre") && closed.size > 0;
  // If the only tags are `<script>` or `<style>`, the text is discussing that code, so it is kept.
  if (opened.size > 0 && [...opened].every((name) => CODE.has(name))) return decodeEntities(raw);
  let text = "";
  let gap = "";
  let tail = "";
  let done = 0;
  let inFence = false;
  let inSkipped = false;
  let isSuperscript = false;
  const append = (end: number): void => {
    const part = decodeEntities(
      isAllMarkup ? raw.slice(done, end).replace(/\s+/g, " ") : raw.slice(done, end),
    );
    const words = gap === "" ? part : part.trimStart();
    if (inSkipped || words === "") return;
    if (gap === "" && isSuperscript && isFootnoteMarkAfter(tail, words)) gap = " ";
    text += gap + words;
    tail = words.slice(-3);
    gap = "";
  };
  for (const { 0: whole, 1: code, 2: slash, 3: rawName = "", 4: empty, index } of pieces) {
    if (code === "```") inFence = !inFence;
    const name = rawName.toLowerCase();
    const tag = rawName.toLowerCase().replace(/.*:/, "");
    const isKnown =
      name !== tag || [INLINE, BLOCKS, UNPAIRED, SKIPPED].some((set) => set.has(tag)) || gapAround(tag);
    const isWhole =
      empty ||
      (opened.has(name) && closed.has(name)) ||
      (UNPAIRED.has(name) && !isUsedAsWord(raw, index, whole));
    if (code || inFence || (rawName !== "" && !(isKnown && isWhole))) continue;
    append(index);
    done = index + whole.length;
    gap = widerGap(gap, BLOCKS.has(tag) ? "\n\n" : gapAround(tag));
    if (SKIPPED.has(tag)) inSkipped = !slash && !empty;
    if (tag === "sup" || tag === "xref") isSuperscript = !slash && !empty;
  }
  if (done === 0) return decodeEntities(raw);
  append(raw.length);
  return text.replace(/ \n/g, "\n").trim();
}

/**
 * Returns true if a lone tag is used as a word in a sentence, as in "the <p> element" or "the mean <p>
 * rises".
 */
function isUsedAsWord(text: string, at: number, tag: string): boolean {
  return (
    !/[=/]/.test(tag) &&
    /[a-z] $/i.test(text.slice(Math.max(0, at - 2), at)) &&
    /^(?: [a-z]|[,.?])/.test(text.slice(at + tag.length, at + tag.length + 2))
  );
}
