export type Child = Node | string | false | undefined;

/**
 * Creates an element. `properties` may be just a class name. A string child always becomes a text node, so it
 * is never parsed as HTML.
 */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: string | Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/**
 * Creates a `<details>` element that is reopened when the user returns to the view. `key` distinguishes it
 * from the others in the view.
 */
export function disclosure(
  key: string,
  className: string,
  summary: string,
  ...children: Child[]
): HTMLElement {
  const details = h("details", className, h("summary", {}, summary), ...children);
  details.dataset.key = key;
  return details;
}

export function setOptions(select: HTMLSelectElement, choices: readonly string[], chosen?: string): void {
  fill(
    select,
    ...choices.map((value) => h("option", { value, selected: value === chosen }, value || "nothing")),
  );
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
}
