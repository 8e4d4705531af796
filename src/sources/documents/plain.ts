import type { Extracted } from "./content.js";

/** A line with a rule under it, as in many a README. The first group is the heading. */
const UNDERLINED = /^(?<=(?<![^])|\n\n|[=~^*#+-]\n) ?([^\s=~^*#+-].{0,199})\n([=~^*#+-])\2{2,200}[ \t]*$/dgm;

/** Text as it is, with its underlined lines as headings. */
export function readPlain(text: string): Extracted {
  const outline = Array.from(text.matchAll(UNDERLINED), ({ indices }) => {
    const [start, end] = indices?.[1] as [number, number];
    return { start, end };
  });
  return { text, outline };
}
