/** A table cell as it was written. It is "" if empty, and a number only where a workbook stores one. */
export type Cell = string | number;

export interface GridRow {
  cells: Cell[];
  /** The line on which the row starts, or its row number in a workbook, counted from 1. */
  line: number;
}

export function isFilled(cell: Cell): boolean {
  return typeof cell === "number" || cell.trim() !== "";
}

/**
 * Returns true if a cell looks like a number, such as `1,234.5`, `-1e3` or `12%`. The test is loose, because
 * it only has to tell data from labels: any decimal mark, grouping or exponent passes.
 */
export function looksNumeric(cell: Cell): boolean {
  return typeof cell === "number" || /^[-+−]?[.,]?\d[\d.,]*(e[-+]?\d+)?%?$/i.test(cell.trim());
}

/** Returns the mode of the values. A tie goes to the largest value, and an empty list returns 0. */
export function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}
