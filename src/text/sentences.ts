/**
 * A full stop does not end a sentence after one of these abbreviations, after a single letter, or after a
 * number of one or two digits, which may be an ordinal such as the German "3.".
 */
const ABBREVIATIONS =
  "Mr|Mrs|Ms|Dr|Prof|St|Gen|Gov|Sen|Rev|Fig|No|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|vs|cf|al|e\\.g|i\\.e|bzw|ca|Nr|vgl|Mme|Sra?|\\p{L}|(?<![.,])\\d\\d?";
const END = `[.!?…।؟]["'”’»)\\]]{0,3}`;
const BETWEEN_SENTENCES = new RegExp(
  `(?<=${END})(?<!(?<![\\p{L}\\p{N}])(?:${ABBREVIATIONS})\\.) (?!\\p{Ll})|(?<=[。！？])(?![」』”])`,
  "u",
);
const ENDS_IN_SENTENCE = new RegExp(`(?:${END}|[:。！？」])$`, "u");

/**
 * Splits a text into sentences. The lines of a paragraph are joined, unless the paragraph has no final
 * punctuation, like a heading or a list. Intl.Segmenter is not used because it splits at every line break and
 * after "Dr.", and takes time quadratic in a paragraph's length.
 */
export function splitSentences(text: string): string[] {
  return text
    .split(/\n[^\S\n]*\n|\f/)
    .flatMap((paragraph) =>
      ENDS_IN_SENTENCE.test(paragraph.trimEnd().slice(-4)) ? paragraph : paragraph.split("\n"),
    )
    .flatMap((line) => line.replace(/\s+/g, " ").split(BETWEEN_SENTENCES))
    .map((sentence) => sentence.trim())
    .filter((sentence) => /[\p{L}\p{N}]/u.test(sentence));
}
