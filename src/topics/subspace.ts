// The leading right singular vectors of some of the rows, by subspace iteration. Topics only need the space that they
// span, and only roughly, so this is far simpler than the solver, and is over before that could start.
import { zeros32 } from "../linalg/matrix/dense.js";
import { uniformStream } from "../linalg/matrix/random.js";
import type { Factor, Multiplier } from "../linalg/matrix/products.js";

const ITERATIONS = 12;
/** A column that shrinks to this share of its length holds nothing new, and becomes zero. */
const DEPENDENT = 1e-5;

/** Orthonormal columns, terms × count, and about the square of each one's singular value. */
export function leadingSpace(a: Multiplier, rows: number, count: number): { v: Factor; squares: number[] } {
  const [random, start] = [uniformStream(1), zeros32(rows, count)];
  start.values.forEach((_, at) => (start.values[at] = random() - 0.5));
  let v = a.transposedTimes(start);
  let squares = orthonormalise(v);
  for (let step = 0; step < ITERATIONS; step++) squares = orthonormalise((v = a.transposedTimes(a.times(v))));
  return { v, squares };
}

/** Gram–Schmidt, in place, over the rows that are not zero. Returns the length that was left of each column. */
function orthonormalise({ rows, columns, values }: Factor): number[] {
  const used: number[] = [];
  for (let i = 0; i < rows; i++) if (values[i * columns] !== 0) used.push(i * columns);
  const done: Float64Array[] = [];
  const dot = (x: Float64Array, y: Float64Array): number => {
    let sum = 0;
    for (let i = 0; i < x.length; i++) sum += x[i] * y[i];
    return sum;
  };
  return Array.from({ length: columns }, (_, j) => {
    const column = new Float64Array(used.length);
    for (let i = 0; i < column.length; i++) column[i] = values[used[i] + j];
    const before = Math.sqrt(dot(column, column));
    for (const other of done) {
      const share = dot(column, other);
      for (let i = 0; i < column.length; i++) column[i] -= share * other[i];
    }
    const length = Math.sqrt(dot(column, column));
    const factor = length > DEPENDENT * before ? 1 / length : 0;
    for (let i = 0; i < column.length; i++) values[used[i] + j] = column[i] *= factor;
    done.push(column);
    return factor > 0 ? length : 0;
  });
}
