/** Numbers as the reports and the terminal show them. */

type Rows = readonly (readonly number[])[];

/** Three decimals for values of about the size 1, and as many digits for another `unit`. */
export function fixed(value: number, unit: number = 1): string {
  const decimals = Math.max(0, 3 - Math.floor(Math.log10(unit)));
  return decimals > 9 ? significant(value) : withDecimals(value, decimals);
}

/** A value that rounds to zero has no sign. */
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

export function largestSize(rows: Rows): number {
  return rows.reduce(
    (most, entries) => entries.reduce((size, value) => Math.max(size, Math.abs(value)), most),
    0,
  );
}

/** The `limit` most strongly loaded variables, grouped by the column of their strongest loading, strongest first. */
export function byStrongestLoading(loadings: Rows, limit: number): number[] {
  return loadings
    .map((entries, variable) => {
      const size = largestSize([entries]);
      return { variable, size, column: entries.findIndex((value) => Math.abs(value) === size) };
    })
    .sort((a, b) => b.size - a.size)
    .slice(0, limit)
    .sort((a, b) => a.column - b.column)
    .map(({ variable }) => variable);
}
