import type { Task } from "./dataset.js";
import { BOILERPLATE_TASKS } from "./steps/boilerplate.js";
import { COUNTING_TASKS } from "./steps/counting.js";
import { ORDER_TASKS } from "./steps/order.js";
import { PRODUCT_TASKS } from "./steps/products.js";
import { RECORD_TASKS } from "./steps/records.js";

/** A task that does nothing. The driver runs it first, to check that the executors can run Latent. */
export const pingTask: Task<never, undefined, never> = () => [];

/**
 * Every task that an executor can run. The driver identifies a task by its index in this list, so the driver
 * and the executors must have the same build of Latent.
 */
export const TASKS: readonly Task<never, never, unknown>[] = [
  pingTask,
  ...RECORD_TASKS,
  ...ORDER_TASKS,
  ...BOILERPLATE_TASKS,
  ...COUNTING_TASKS,
  ...PRODUCT_TASKS,
];

/** The message that tells an executor to run `TASKS[task]`, with `shared` as its second argument. */
export interface TaskRequest {
  readonly task: number;
  readonly shared: unknown;
  /** True if the task's input items are raw bytes, rather than serialised JavaScript values. */
  readonly isRaw: boolean;
}
