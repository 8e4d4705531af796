import type { Task } from "./dataset.js";
import { BOILERPLATE_TASKS } from "./steps/boilerplate.js";
import { COUNTING_TASKS } from "./steps/counting.js";
import { ORDER_TASKS } from "./steps/order.js";
import { PRODUCT_TASKS } from "./steps/products.js";
import { RECORD_TASKS } from "./steps/records.js";

/** Does nothing, which shows that an executor can run Latent. */
export const answer: Task<never, undefined, never> = () => [];

/** The driver names a task by its place here, which is why both sides must have one build. */
export const TASKS: readonly Task<never, never, unknown>[] = [
  answer,
  ...RECORD_TASKS,
  ...ORDER_TASKS,
  ...BOILERPLATE_TASKS,
  ...COUNTING_TASKS,
  ...PRODUCT_TASKS,
];

/** A task as it is sent to the executors. */
export interface Order {
  readonly task: number;
  readonly shared: unknown;
  /** Whether the items are bare bytes. */
  readonly isRaw: boolean;
}
