/**
 * Returns a function that tests a whole text against a pattern in which `*` matches any characters. Unlike a
 * regular expression, it never backtracks, so a pattern with many stars stays fast.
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
