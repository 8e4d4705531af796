// Raised text beside a word is a mark, as in "light¹" and "¹Light". Beside a symbol, as in km², Ca²⁺, ¹⁴C and 4ᵗʰ, it is
// part of the word.

export function isMarkAfter(before: string, raised: string): boolean {
  return /\p{L}{3}$/u.test(before) ? /^[\p{L}\p{N}]/u.test(raised) : /\d$/.test(before) && /^\d/.test(raised);
}

export function isMarkBefore(raised: string, after: string): boolean {
  return /[\p{L}\p{N}]$/u.test(raised) && /^\p{L}{3}/u.test(after);
}

/** Every reader spells a task's box so. Neither sign is a word. */
export function taskBox(isDone: boolean): string {
  return isDone ? "[✓]" : "[ ]";
}

/** Every reader puts this sign before and after text that is struck out, as Markdown does. */
export const STRUCK = "~~";
