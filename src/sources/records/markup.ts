// A record does not say whether its text is HTML, and many mix the two: "p<0.05 in <i>E. coli</i>". So each tag must show
// that it is one: by a name of HTML or JATS, well-formed attributes, and the end tag that goes with it.
import { decodeHTMLStrict } from "entities/decode";
import { gapAround, tagSet, widerGap } from "../documents/html/tags.js";
import { isMarkAfter } from "../documents/marks.js";

const INLINE = tagSet(
  "a abbr b bdi bdo big body cite code del em font head html i ins kbd mark q s samp small span strike strong sub sup tbody tfoot thead time tt u var " +
    "alternatives semantics bold email ext-link inf inline-formula italic monospace named-content sc scp styled-content underline uri xref " +
    "math mfrac mi mn mo mover mrow mspace msqrt mstyle msub msubsup msup mtext",
);
/** JATS, and PubMed's own XML. */
const BLOCKS = tagSet(
  "abstract abstracttext break disp-formula disp-quote list list-item para sec simple-para title",
);
/** Those that HTML lets stand without an end tag. */
const UNPAIRED = tagSet("br hr img p li wbr");
const CODE = tagSet("script style");
const UNREAD = new Set([...CODE, "annotation", "tex-math"]);

/** Code between backticks, a comment, or a tag: its slash, its name, and the slash of an empty element. */
const PIECE =
  /(```|`[^`\n]{1,200}`)|<!--[^]{0,2000}?-->|<!doctype [^<>]*>|<\?xml [^<>]*>|<(\/?)((?:[a-z][a-z\d]{0,11}:)?[a-z][a-z\d-]{0,30})(?:\s+[\w:.-]+\s*=\s*(?:"[^"]{0,5000}"|'[^']{0,5000}'|[^\s"'<>]+)|(?<=["'])\s+[a-z-]+){0,40}\s*(\/?)>/gi;

const CDATA = /^\s*<!\[CDATA\[([^]*)\]\]>\s*$/;

/** A title or a text without its tags, and with its entities decoded. Plain text comes back as it is. */
export function withoutMarkup(typed: string): string {
  if (!typed.includes("<") && !typed.includes("&")) return typed;
  const text = withoutTags(CDATA.exec(typed)?.[1] ?? typed);
  if (text === typed) return text;
  // Some feeds escape a whole page once more.
  return /^\s*(?:<[^<>]*>\s*){0,3}&lt;/.test(typed) && !/<(?:code|pre)\b/i.test(typed)
    ? withoutTags(text)
    : text;
}

function decoded(text: string): string {
  return text.includes("&") ? decodeHTMLStrict(text) : text;
}

function withoutTags(typed: string): string {
  const pieces = typed.includes(">") ? [...typed.matchAll(PIECE)] : [];
  if (pieces.length === 0) return decoded(typed);
  const [opened, closed] = ["", "/"].map(
    (slash) => new Set(pieces.flatMap((piece) => (piece[2] === slash ? piece[3].toLowerCase() : []))),
  );
  // In a text that is markup from its start, line ends are only spaces.
  const isWrapped =
    pieces[0].index === typed.search(/\S/) && !pieces[0][1] && !opened.has("pre") && closed.size > 0;
  // With no other markup around it, a script is one that the text speaks of.
  if (opened.size > 0 && [...opened].every((name) => CODE.has(name))) return decoded(typed);
  let text = "";
  let gap = "";
  let tail = "";
  let done = 0;
  let inFence = false;
  let inUnread = false;
  let isRaised = false;
  const append = (end: number): void => {
    const part = decoded(isWrapped ? typed.slice(done, end).replace(/\s+/g, " ") : typed.slice(done, end));
    const words = gap === "" ? part : part.trimStart();
    if (inUnread || words === "") return;
    if (gap === "" && isRaised && isMarkAfter(tail, words)) gap = " ";
    text += gap + words;
    tail = words.slice(-3);
    gap = "";
  };
  for (const { 0: whole, 1: code, 2: slash, 3: spelt = "", 4: empty, index } of pieces) {
    if (code === "```") inFence = !inFence;
    const name = spelt.toLowerCase();
    const tag = spelt.toLowerCase().replace(/.*:/, "");
    const isKnown =
      name !== tag || [INLINE, BLOCKS, UNPAIRED, UNREAD].some((set) => set.has(tag)) || gapAround(tag);
    const isWhole =
      empty ||
      (opened.has(name) && closed.has(name)) ||
      (UNPAIRED.has(name) && !isNamed(typed, index, whole));
    if (code || inFence || (spelt !== "" && !(isKnown && isWhole))) continue;
    append(index);
    done = index + whole.length;
    gap = widerGap(gap, BLOCKS.has(tag) ? "\n\n" : gapAround(tag));
    if (UNREAD.has(tag)) inUnread = !slash && !empty;
    if (tag === "sup" || tag === "xref") isRaised = !slash && !empty;
  }
  if (done === 0) return decoded(typed);
  append(typed.length);
  return text.replace(/ \n/g, "\n").trim();
}

/** Whether a lone tag stands in a sentence as a word: "the <p> element", "the mean <p> rises". */
function isNamed(text: string, at: number, tag: string): boolean {
  return (
    !/[=/]/.test(tag) &&
    /[a-z] $/i.test(text.slice(Math.max(0, at - 2), at)) &&
    /^(?: [a-z]|[,.?])/.test(text.slice(at + tag.length, at + tag.length + 2))
  );
}
