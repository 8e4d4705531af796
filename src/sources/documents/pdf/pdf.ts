// Reads the text of a PDF with pdf.js, page by page.
import { fileURLToPath } from "node:url";
import { getDocumentProxy } from "unpdf";
import { builtFile } from "../../../built-file.js";
import { invalidInput, LatentError } from "../../../errors.js";
import { limits, megabytes, overLimit } from "../../limits.js";
import { BYTES_PER_CHARACTER, checkHeap } from "../../memory.js";
import type { Extracted } from "../content.js";
import { decodeCork } from "./cork.js";
import { pageText } from "./text.js";
import { rejoinWords } from "./words.js";

/** pdf.js's VerbosityLevel.ERRORS, at which it prints nothing. */
const QUIET = 0;
/** The estimated heap, in bytes, that one pdf.js text item takes, with its position and its font. */
const BYTES_PER_ITEM = 1000;

type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>["getPage"]>>;
type TextItems = Awaited<ReturnType<Page["getTextContent"]>>["items"];

async function readPages(bytes: Buffer, name: string): Promise<string[]> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), {
    verbosity: QUIET,
    // The folder of Adobe's character maps (CMaps), which Chinese, Japanese and Korean fonts refer to by
    // name.
    cMapUrl: `${fileURLToPath(builtFile("cmaps"))}/`,
    standardFontDataUrl: undefined,
  });
  try {
    const pages: string[] = [];
    const corkFonts = new Set<string>();
    let length = 0;
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const items: TextItems = [];
      for await (const chunk of page.streamTextContent() as AsyncIterable<{ items: TextItems }>) {
        items.push(...chunk.items);
        checkHeap(name, items.length * BYTES_PER_ITEM + length * BYTES_PER_CHARACTER);
      }
      page.cleanup();
      const text = pageText(
        decodeCork(
          items.filter((item) => "str" in item),
          corkFonts,
        ),
      );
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

export async function readPdf(bytes: Buffer, name: string): Promise<Extracted> {
  const pages = await readPages(bytes, name).catch((cause: Error) => {
    if (cause instanceof LatentError) throw cause;
    const problem =
      cause.name === "PasswordException"
        ? "is encrypted. Save a copy with no password"
        : "is damaged or is no PDF file. Fetch or export it again";
    throw invalidInput(`${name} ${problem}.`, { cause });
  });
  const text = rejoinWords(pages);
  if (text.trim() === "") {
    throw invalidInput(
      `${name} has no text that can be read: it is scanned, or its fonts do not say which characters they draw. Run it through OCR first.`,
    );
  }
  return { text, locator: "page" };
}
