import mammoth from "mammoth";
import { limits } from "../limits.js";
import { damagedOffice, officeXml } from "../zip.js";
import type { Extracted } from "./content.js";
import { readHtml } from "./html.js";

/** The arrow that mammoth puts after each footnote and endnote. */
const BACK_LINK = /<a href="#(foot|end)note-ref-\d+">↑<\/a>/g;

const SPACE = '<w:r><w:t xml:space="preserve"> </w:t></w:r>';

/** What mammoth would drop or glue together, as elements that it reads. It reads what is in a smartTag, and no more. */
const REWRITES: readonly [RegExp, string][] = [
  [/(<w:rt>.{0,5000}?<\/w:rt>)\s*(<w:rubyBase>.{0,5000}?<\/w:rubyBase>)/gs, "$2$1"],
  [/<(\/?)w:(?:fldSimple|dir|bdo|ruby|rubyBase)(?=[\s/>])/g, "<$1w:smartTag"],
  [/<w:rt>/g, '<w:r><w:rPr><w:rStyle w:val="RubyReading"/></w:rPr>'],
  [/<\/w:rt>/g, `${SPACE}</w:r>`],
  [/<(\/?)w:cr(?=[\s/>])/g, "<$1w:br"],
  [/<(\/?)w:ptab(?=[\s/>])/g, "<$1w:tab"],
  [/<w:position w:val="[1-9][^"]*"/g, '<w:vertAlign w:val="superscript"'],
  // An equation is its symbols, with a space between its parts.
  [/<(\/?)m:([rt])(?=[\s/>])/g, "<$1w:$2"],
  [/<\/?m:(?:oMath|e|num|den|fName)>/g, SPACE],
  [/<\/?m:[^<>]*>/g, ""],
];

const STYLE_MAP = [
  "p[style-name='Title'] => h1:fresh",
  "br[type='page'] => br",
  "br[type='column'] => br",
  "r.RubyReading => rt:fresh",
];

function readable(part: string, xml: () => string): string | undefined {
  if (!/(?:document|notes)\d*\.xml$/i.test(part)) return undefined;
  return REWRITES.reduce((text, [element, standIn]) => text.replace(element, standIn), xml());
}

/** Goes through HTML, because mammoth's raw text glues words together at line breaks. */
export async function readDocx(bytes: Buffer, name: string): Promise<Extracted> {
  try {
    const { value } = await mammoth.convertToHtml(
      { buffer: officeXml(bytes, name, "DOCX", limits.docxXmlBytes, readable) },
      {
        styleMap: STYLE_MAP,
        includeEmbeddedStyleMap: false,
        convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: "" })),
      },
    );
    const { outline, ...content } = readHtml(value.replace(BACK_LINK, ""), name);
    // A bookmark is no address.
    return { ...content, outline: outline?.map(({ start, end }) => ({ start, end })) };
  } catch (error) {
    throw damagedOffice(name, "DOCX", error);
  }
}
