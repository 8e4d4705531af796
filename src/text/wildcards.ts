/**
 * Returns a function that tests a whole text against a pattern in which `*` matches any characters. It never
 * backtracks, so its time is proportional to the text's length for any pattern.
 */
export function wildcardTest(pattern: string): (text: string) => boolean {
  const [first, ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return (text) => text === first;
  return (text) => {
    let at = first.length;
    for (const piece of middle) {
      const found = text.indexOf(piece, at);
      if (found < 0) return false;
      at = found + piece.length;
    }
    return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
  };
}
