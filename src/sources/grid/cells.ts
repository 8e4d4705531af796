/** A cell as it was typed: "" if empty, and a number only where a workbook stores one. */
export type Cell = string | number;

export interface GridRow {
  cells: Cell[];
  /** The line on which the row starts, or its row number in a workbook; from 1. */
  line: number;
}

export function isFilled(cell: Cell): boolean {
  return typeof cell === "number" || cell.trim() !== "";
}

/** A loose test, for telling data from labels: any decimal mark, grouping or exponent passes. */
export function looksNumeric(cell: Cell): boolean {
  return typeof cell === "number" || /^[-+−]?[.,]?\d[\d.,]*(e[-+]?\d+)?%?$/i.test(cell.trim());
}

/** The commonest value, and the largest of those that tie; 0 if there are none. */
export function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}
