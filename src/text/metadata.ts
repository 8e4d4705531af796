/** Calls `visit` for each non-null scalar in a JSON value. Nested objects produce dotted names, like "a.b". */
function eachValue(value: unknown, name: string, visit: (name: string, value: string) => void): void {
  if (Array.isArray(value)) for (const item of value) eachValue(item, name, visit);
  else if (typeof value === "object" && value !== null) {
    for (const [inner, item] of Object.entries(value))
      eachValue(item, name === "" ? inner : `${name}.${inner}`, visit);
  } else if (value !== null) visit(name, typeof value === "string" ? value : JSON.stringify(value));
}

/**
 * Calls `visit` for each value in a document's metadata, with the field name that filters use for it. Fields
 * called id or title become "metadata.id" and "metadata.title". Blank values are skipped unless `withBlanks`
 * is true.
 */
export function eachMetadataValue(
  json: string,
  visit: (name: string, value: string) => void,
  withBlanks: boolean = false,
): void {
  eachValue(JSON.parse(json), "", (name, value) => {
    if (withBlanks || value.trim() !== "")
      visit(/^(?:id|title)$/i.test(name) ? `metadata.${name}` : name, value);
  });
}
