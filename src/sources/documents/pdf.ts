import { getDocumentProxy } from "unpdf";
import { invalidInput, LatentError } from "../../errors.js";
import { limits, megabytes, overLimit } from "../limits.js";
import type { Extracted } from "./content.js";

/** pdf.js's VerbosityLevel.ERRORS, at which it prints nothing. */
const QUIET = 0;

async function readPages(bytes: Buffer, name: string): Promise<string[]> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: QUIET });
  try {
    const pages: string[] = [];
    let length = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const { items } = await page.getTextContent();
      page.cleanup();
      const text = items.map((item) => ("str" in item ? item.str + (item.hasEOL ? "\n" : "") : "")).join("");
      length += text.length;
      if (length > limits.textBytes) {
        const limit = megabytes(limits.textBytes);
        throw overLimit(`${name} holds more text than`, limit, "Split it into smaller files.");
      }
      pages.push(text.replace(/[^\P{Cc}\n]/gu, " "));
    }
    return pages;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** Joins words that a line end broke. A hyphen stays if the text has that compound elsewhere. */
function mendWords(text: string): string {
  const compounds = new Set(text.toLowerCase().match(/(?<!\p{L})\p{L}+-\p{L}+/gu));
  return text
    .replace(/(?<!\p{L})(\p{L}+)[-\u00ad\u2010]\n(\p{Ll}+)/gu, (_, start: string, end: string) =>
      compounds.has(`${start}-${end}`.toLowerCase()) ? `${start}-${end}` : start + end,
    )
    .replace(/(?<=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])\n(?=[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])/gu, "");
}

export async function readPdf(bytes: Buffer, name: string): Promise<Extracted> {
  const pages = await readPages(bytes, name).catch((cause: Error) => {
    if (cause instanceof LatentError) throw cause;
    const problem =
      cause.name === "PasswordException"
        ? "is encrypted. Save a copy with no password"
        : "is damaged or is no PDF file. Fetch or export it again";
    throw invalidInput(`${name} ${problem}.`, { cause });
  });
  const text = mendWords(pages.join("\f"));
  if (text.trim() === "") {
    throw invalidInput(
      `${name} has no text layer that can be read: it is probably scanned. Run it through OCR first.`,
    );
  }
  return { text, locator: "page" };
}
