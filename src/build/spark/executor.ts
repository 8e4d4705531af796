// The Node process that runs tasks for one of Spark's Python workers, one at a time, until that worker exits.
import "../../linalg/kernels/node-host.js";
import { deserialize, serialize } from "node:v8";
import { LatentError } from "../../errors.js";
import { toFailure } from "../../workers/failure.js";
import { Routed, type Task } from "./dataset.js";
import { END, FAILED, MORE, receive, send } from "./frames.js";
import { buildName } from "./job.js";
import { type TaskRequest, TASKS } from "./tasks.js";

function* items(isRaw: boolean): Generator<unknown> {
  for (;;) {
    send(MORE);
    const [key, data] = receive();
    if (key === END) return;
    yield isRaw ? data : deserialize(data);
  }
}

async function run(partition: number, { task, shared, isRaw }: TaskRequest): Promise<void> {
  for await (const result of (TASKS[task] as Task<unknown, unknown, unknown>)(
    items(isRaw),
    shared,
    partition,
  )) {
    if (result instanceof Routed) send(result.partition, serialize(result.item));
    // A Buffer is sent without serialising, because the Python in glue/ reads those bytes itself.
    else send(0, Buffer.isBuffer(result) ? result : serialize(result));
  }
}

/**
 * Runs the tasks that arrive on standard input, until it closes. Throws NOT_INSTALLED if `build`, the name of
 * the driver's build of Latent, differs from this process's.
 */
export async function serveTasks(build: string): Promise<never> {
  if (build !== buildName())
    throw new LatentError(
      "NOT_INSTALLED",
      `that is Latent ${buildName()}, and the driver has another version, ${build}.`,
    );
  // The first END frame tells the Python worker that this process is ready.
  send(END);
  for (;;) {
    const [partition, order] = receive();
    await run(partition, deserialize(order) as TaskRequest).then(
      () => send(END),
      (error: unknown) => send(FAILED, Buffer.from(JSON.stringify(toFailure(error)))),
    );
  }
}
