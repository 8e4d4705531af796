/**
 * Returns true if the rules of a robots meta tag forbid indexing, as `noindex` and `none` do. The value
 * `none` in a rule such as `max-image-preview:none` does not count.
 */
export function forbidsIndexing(rules: string): boolean {
  return rules
    .replace(/\bmax-[\w-]+\s*:\s*/gi, "max:")
    .split(/[\s,;]+/)
    .some((rule) => /(?:^|:)noindex$|^none$/i.test(rule));
}
