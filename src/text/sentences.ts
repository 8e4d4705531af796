/** A full stop after one of these words, or after one letter or an ordinal such as the German "3.", ends no sentence. */
const ABBREVIATIONS =
  "Mr|Mrs|Ms|Dr|Prof|St|Gen|Gov|Sen|Rev|Fig|No|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|vs|cf|al|e\\.g|i\\.e|bzw|ca|Nr|vgl|Mme|Sra?|\\p{L}|(?<![.,])\\d\\d?";
const END = `[.!?…।؟]["'”’»)\\]]{0,3}`;
const BETWEEN_SENTENCES = new RegExp(
  `(?<=${END})(?<!(?<![\\p{L}\\p{N}])(?:${ABBREVIATIONS})\\.) (?!\\p{Ll})|(?<=[。！？])(?![」』”])`,
  "u",
);
const ENDS_IN_SENTENCE = new RegExp(`(?:${END}|[:。！？」])$`, "u");

/**
 * Cuts a text into sentences. The lines of a paragraph are joined, unless it ends without a stop, as a heading or a list does.
 * Intl.Segmenter would cut at every line break and after "Dr.", and its time grows with the square of a paragraph's length.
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
