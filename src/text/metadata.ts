/** Presents each value of a metadata object. Nested objects give dotted names. */
function eachValue(value: unknown, name: string, visit: (name: string, value: string) => void): void {
  if (Array.isArray(value)) for (const item of value) eachValue(item, name, visit);
  else if (typeof value === "object" && value !== null) {
    for (const [inner, item] of Object.entries(value))
      eachValue(item, name === "" ? inner : `${name}.${inner}`, visit);
  } else if (value !== null) visit(name, typeof value === "string" ? value : JSON.stringify(value));
}

/** Presents each value of a document's metadata, under the name that a condition knows it by. A blank one is left out, unless `withBlanks`. */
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
