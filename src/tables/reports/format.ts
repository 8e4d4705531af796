/** Number formatting for the HTML reports and the terminal output. */

type Rows = readonly (readonly number[])[];

/**
 * Formats a value in fixed-point notation. `unit` is the typical magnitude of such values: a unit of 1 gets
 * three decimals, and other units get the same number of significant digits.
 */
export function fixed(value: number, unit: number = 1): string {
  const decimals = Math.max(0, 3 - Math.floor(Math.log10(unit)));
  return decimals > 9 ? significant(value) : withDecimals(value, decimals);
}

/** Formats a value like `toFixed`, but omits the minus sign if it rounds to zero. */
export function withDecimals(value: number, decimals: number): string {
  return value.toFixed(decimals).replace(/^-(?=[0.]+$)/, "");
}

export function significant(value: number, digits: number = 4): string {
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size < 1e-4 || size >= 1e9) return value.toExponential(digits - 1);
  return size >= 10 ** (digits - 1) ? value.toFixed(0) : value.toPrecision(digits);
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function maxMagnitude(rows: Rows): number {
  return rows.reduce(
    (max, entries) => entries.reduce((size, value) => Math.max(size, Math.abs(value)), max),
    0,
  );
}

/**
 * Returns the indices of the `limit` variables with the largest absolute loadings. They are grouped by the
 * factor or component on which each loads most strongly, and sorted strongest first within a group.
 */
export function byStrongestLoading(loadings: Rows, limit: number): number[] {
  return loadings
    .map((entries, variable) => {
      const size = maxMagnitude([entries]);
      return { variable, size, column: entries.findIndex((value) => Math.abs(value) === size) };
    })
    .sort((a, b) => b.size - a.size)
    .slice(0, limit)
    .sort((a, b) => a.column - b.column)
    .map(({ variable }) => variable);
}
