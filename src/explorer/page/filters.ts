import { comparisonOf, parseCondition } from "../../corpus/conditions.js";
import { LIMITS } from "../parameters.js";
import { changeQuery, currentQuery } from "./address.js";
import { apiClient } from "./api.js";
import { isFilterable } from "./conditions.js";
import { counted, fill, h, setOptions } from "./dom.js";

export interface Filters {
  readonly element: HTMLElement;
  showFields(fields: readonly string[]): void;
  showConditions(conditions: readonly string[]): void;
}

export function addCondition(condition: string): void {
  changeQuery({ where: [...new Set([...currentQuery().getAll("where"), condition])] });
}

/**
 * Throws an error worded for the page if the filter conditions are too many or malformed. They stay listed on
 * the page, so that the user can remove the faulty one.
 */
export function checkConditions(conditions: readonly string[], fields: readonly string[]): void {
  if (conditions.length > LIMITS.conditions)
    throw new Error(`A search can have ${LIMITS.conditions} filters at most. Remove one to go on.`);
  for (const condition of conditions) {
    try {
      parseCondition(condition, (name) => fields.includes(name));
    } catch (cause) {
      throw new Error(
        `The filter “${condition}” needs a field, a comparison and a value. Remove it to go on.`,
        { cause },
      );
    }
  }
}

/** Creates a form that adds conditions on metadata, and a chip for each condition that removes it. */
export function filters(): Filters {
  const field = h("select", { ariaLabel: "Field" });
  const operator = h("select", { ariaLabel: "Comparison" });
  const value = h("input", {
    ariaLabel: "Value",
    placeholder: "value",
    required: true,
    pattern: ".*\\S.*",
    title: "Type a value to filter by.",
    size: 12,
  });
  const values = h("datalist", { id: "field-values" });
  value.setAttribute("list", values.id);
  const suggestValues = async (): Promise<void> => {
    const name = field.value;
    fill(values);
    // The suggested values are optional, so a failure to fetch them is ignored.
    const found = await apiClient()("values", { field: name }).catch(() => ({ values: [] }));
    if (name === field.value)
      fill(
        values,
        ...found.values.map((one) =>
          h("option", { value: one.value, label: `${one.value} · ${counted(one.documents, "document")}` }),
        ),
      );
  };
  field.addEventListener("change", () => void suggestValues());
  const onsubmit = (): void => {
    addCondition(comparisonOf(field.value, operator.value, value.value));
    value.value = "";
  };
  const form = h(
    "form",
    { onsubmit, hidden: true },
    field,
    operator,
    value,
    values,
    h("button", {}, "Filter"),
  );
  const chips = h("span", "chips");
  setOptions(operator, ["=", "!=", ">=", "<=", ">", "<", "~", "!~"]);
  return {
    element: h("div", "filters", form, chips),
    showFields: (fields): void => {
      const usable = fields.filter(isFilterable);
      form.hidden = usable.length === 0;
      setOptions(field, usable, field.value);
      if (usable.length > 0) void suggestValues();
    },
    showConditions: (conditions): void => {
      const chip = (condition: string): HTMLElement => {
        const onclick = (): void => changeQuery({ where: conditions.filter((other) => other !== condition) });
        const ariaLabel = `Remove the filter ${condition}`;
        return h("button", { className: "chip active", ariaLabel, onclick }, `${condition} ×`);
      };
      fill(chips, ...conditions.map(chip));
    },
  };
}
