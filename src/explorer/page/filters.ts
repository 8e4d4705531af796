import { amend, currentQuery } from "./address.js";
import { fill, h, offer } from "./dom.js";

export interface Filters {
  readonly element: HTMLElement;
  showFields(fields: readonly string[]): void;
  showConditions(conditions: readonly string[]): void;
}

/** A condition cannot name a field that has an operator's sign in it. */
export function isFilterable(field: string): boolean {
  return !/[=!<>]/.test(field);
}

/** Quotes a value that would otherwise be read as part of the operator. */
export function conditionOf(field: string, operator: string, value: string): string {
  return `${field}${operator}${/^[=<>]/.test(value) ? `"${value}"` : value}`;
}

export function addCondition(condition: string): void {
  amend({ where: [...new Set([...currentQuery().getAll("where"), condition])] });
}

/** A form that adds conditions on metadata, and a button to drop each. */
export function filters(): Filters {
  const field = h("select", { ariaLabel: "Field" });
  const operator = h("select", { ariaLabel: "Comparison" });
  const value = h("input", { ariaLabel: "Value", placeholder: "value", required: true, size: 4 });
  const onsubmit = (): void => {
    addCondition(conditionOf(field.value, operator.value, value.value));
    value.value = "";
  };
  const form = h("form", { onsubmit, hidden: true }, field, operator, value, h("button", {}, "Filter"));
  const chips = h("span", "chips");
  offer(operator, ["=", "!=", ">=", "<=", ">", "<"]);
  return {
    element: h("div", "filters", form, chips),
    showFields: (fields): void => {
      const usable = fields.filter(isFilterable);
      form.hidden = usable.length === 0;
      offer(field, usable, field.value);
    },
    showConditions: (conditions): void => {
      const chip = (condition: string): HTMLElement => {
        const onclick = (): void => amend({ where: conditions.filter((other) => other !== condition) });
        const ariaLabel = `Remove the filter ${condition}`;
        return h("button", { className: "chip active", ariaLabel, onclick }, `${condition} ×`);
      };
      fill(chips, ...conditions.map(chip));
    },
  };
}
