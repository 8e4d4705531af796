import type { Extracted } from "./content.js";

/** A line with a rule under it, as in reStructuredText and many a README. The first group of each is the heading. */
const UNDERLINED = /^(?<=(?<![^])|\n\n|[=~^*#+-]\n) ?([^\s=~^*#+-].{0,199})\n([=~^*#+-])\2{2,200}[ \t]*$/dgm;
const ASCIIDOC = /^={1,6} +(\S.{0,199})$/dgm;
const HEADINGS: Readonly<Record<string, RegExp>> = {
  adoc: ASCIIDOC,
  asciidoc: ASCIIDOC,
  org: /^\*{1,6} +(\S.{0,199})$/dgm,
  tex: /\\(?:chapter|(?:sub){0,2}section)\*?\{([^{}]{1,200})\}/dg,
};

/** Text as it is, with the headings that its markup shows. */
export function readPlain(text: string, extension: string): Extracted {
  const pattern = Object.hasOwn(HEADINGS, extension) ? HEADINGS[extension] : UNDERLINED;
  const outline = Array.from(text.matchAll(pattern), ({ indices }) => {
    const [start, end] = indices?.[1] as [number, number];
    return { start, end };
  });
  return { text, outline };
}
