import type { Extracted } from "./content.js";

/**
 * Matches an underlined line, as in many a README: `Install` above `=======`. The line must start the text or
 * follow an empty line or an overline. The first group is the heading.
 */
const UNDERLINED = /^(?<=(?<![^])|\n\n|[=~^*#+-]\n) ?([^\s=~^*#+-].{0,199})\n([=~^*#+-])\2{2,200}[ \t]*$/dgm;

/** Reads plain text unchanged, and treats its underlined lines as headings. */
export function readPlain(text: string): Extracted {
  const outline = Array.from(text.matchAll(UNDERLINED), ({ indices }) => {
    const [start, end] = indices?.[1] as [number, number];
    return { start, end };
  });
  return { text, outline };
}
