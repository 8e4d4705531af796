// The forms that store topics in the index, and that rename, merge and split the stored (kept) topics.
import type { Topic } from "../../index.js";
import type { Query } from "./address.js";
import { disclosure, fill, h } from "./dom.js";
import { topicName } from "./parts.js";
import type { Visit } from "./view.js";

type Edit = Visit["editTopics"];

/**
 * Creates a form that submits one edit of the topics. Its button is disabled while the edit runs, and any
 * error is shown inside the form.
 */
function editForm(edit: Edit, action: string, queryOf: () => Query, ...inputs: HTMLElement[]): HTMLElement {
  const button = h("button", {}, action);
  const errorText = h("span", { className: "error", role: "alert" });
  const onsubmit = (): void => {
    button.disabled = true;
    fill(errorText);
    edit(queryOf())
      .catch((error: Error) => fill(errorText, error.message))
      .finally(() => (button.disabled = false));
  };
  return h("form", { className: "edit", onsubmit }, ...inputs, button, errorText);
}

export function keepForm(edit: Edit, count: string | null): HTMLElement {
  const note = h("span", "muted", "Kept topics last through updates, and can be named, merged and split.");
  return editForm(edit, "Keep these topics", () => ({ do: "keep", count }), note);
}

export function topicEditor(edit: Edit, { id: topic, name = "" }: Topic, all: readonly Topic[]): HTMLElement {
  const nameBox = h("input", {
    value: name,
    maxLength: 100,
    ariaLabel: `Name of topic ${topic}`,
    dir: "auto",
  });
  const others = all.filter(({ id }) => id !== topic);
  const into = h(
    "select",
    { required: true, ariaLabel: `Topic to merge topic ${topic} into` },
    h("option", { value: "" }, "Choose a topic…"),
    ...others.map((other) => h("option", { value: String(other.id) }, `${other.id}. ${topicName(other)}`)),
  );
  return disclosure(
    `edit ${topic}`,
    "",
    `Edit topic ${topic}`,
    editForm(edit, "Rename", () => ({ do: "name", topic, name: nameBox.value }), nameBox),
    others.length > 0 &&
      editForm(edit, "Merge into it", () => ({ do: "merge", topic, into: into.value }), into),
    editForm(edit, "Split in two", () => ({ do: "split", topic })),
  );
}
