import mammoth from "mammoth";
import { limits } from "../limits.js";
import { damagedOffice, officeXml } from "../zip.js";
import type { Extracted } from "./content.js";
import { readHtml } from "./html.js";

/** The arrow that mammoth puts after each footnote and endnote. */
const BACK_LINK = /<a href="#(foot|end)note-ref-\d+">↑<\/a>/g;

/** Goes through HTML, because mammoth's raw text glues words together at line breaks. */
export async function readDocx(bytes: Buffer, name: string): Promise<Extracted> {
  try {
    const { value } = await mammoth.convertToHtml(
      { buffer: officeXml(bytes, name, "DOCX", limits.docxXmlBytes) },
      {
        styleMap: ["p[style-name='Title'] => h1:fresh"],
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
