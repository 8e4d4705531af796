/** Whether the rules of a robots tag keep a page out of search. `none` does as a rule, and not as a value, as in `max-image-preview:none`. */
export function forbidsIndexing(rules: string): boolean {
  return rules
    .replace(/\bmax-[\w-]+\s*:\s*/gi, "max:")
    .split(/[\s,;]+/)
    .some((rule) => /(?:^|:)noindex$|^none$/i.test(rule));
}
