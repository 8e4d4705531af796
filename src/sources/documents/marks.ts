// Conventions that the document readers share for superscripts, task boxes and struck text. A superscript
// beside a word is a footnote mark, as in "light¹" and "¹Light", and is separated from the word. Beside a
// symbol, as in km², Ca²⁺, ¹⁴C and 4ᵗʰ, it is part of the word.

/**
 * Returns true if a superscript is a footnote mark, to be separated from the text before it: a letter or
 * digit after three letters, as in "light¹", or a digit after a digit, as in "2020¹".
 */
export function isFootnoteMarkAfter(before: string, superscript: string): boolean {
  return /\p{L}{3}$/u.test(before)
    ? /^[\p{L}\p{N}]/u.test(superscript)
    : /\d$/.test(before) && /^\d/.test(superscript);
}

/**
 * Returns true if a superscript must be separated from the text after it, which starts with three letters, as
 * in "¹Light".
 */
export function isFootnoteMarkBefore(superscript: string, after: string): boolean {
  return /[\p{L}\p{N}]$/u.test(superscript) && /^\p{L}{3}/u.test(after);
}

/** Returns the text that stands for a task's checkbox. Unlike `[x]`, it has no letter to be indexed as a word. */
export function taskBox(isDone: boolean): string {
  return isDone ? "[✓]" : "[ ]";
}

/** The marker that the document readers write before and after struck-out text, as in Markdown. */
export const STRIKETHROUGH = "~~";
