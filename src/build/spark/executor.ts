// The process that runs tasks for one of Spark's Python workers, one after another, until that worker ends.
import "../../linalg/kernels/node-host.js";
import { deserialize, serialize } from "node:v8";
import { LatentError } from "../../errors.js";
import { toFailure } from "../../workers/failure.js";
import { Routed, type Task } from "./dataset.js";
import { END, FAILED, MORE, receive, send } from "./frames.js";
import { buildName } from "./job.js";
import { type Order, TASKS } from "./tasks.js";

function* items(isRaw: boolean): Generator<unknown> {
  for (;;) {
    send(MORE);
    const [key, data] = receive();
    if (key === END) return;
    yield isRaw ? data : deserialize(data);
  }
}

async function run(partition: number, { task, shared, isRaw }: Order): Promise<void> {
  for await (const result of (TASKS[task] as Task<unknown, unknown, unknown>)(
    items(isRaw),
    shared,
    partition,
  )) {
    if (result instanceof Routed) send(result.partition, serialize(result.item));
    // Bare bytes are for the glue itself to read.
    else send(0, Buffer.isBuffer(result) ? result : serialize(result));
  }
}

/** `build` is the driver's. */
export async function serveTasks(build: string): Promise<never> {
  if (build !== buildName())
    throw new LatentError(
      "NOT_INSTALLED",
      `that is Latent ${buildName()}, and the driver has another version, ${build}.`,
    );
  for (send(END); ;) {
    const [partition, order] = receive();
    await run(partition, deserialize(order) as Order).then(
      () => send(END),
      (error: unknown) => send(FAILED, Buffer.from(JSON.stringify(toFailure(error)))),
    );
  }
}
