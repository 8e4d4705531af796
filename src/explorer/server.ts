import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { LatentError } from "../errors.js";
import type { LatentIndex } from "../latent-index.js";
import { mention } from "../mentions.js";
import type { Progress } from "../progress.js";
import { createApp } from "./app.js";
import { reply } from "./routes.js";

const HOST = "127.0.0.1";
/** Of the address and the headers together. */
const REQUEST_BYTES = 32 * 1024;
/** Longer than clients keep an idle connection, so that none is closed just as it is used again. */
const IDLE_MILLISECONDS = 75_000;

export interface Explorer {
  readonly url: string;
  /** Drops the requests that are under way. The index stays open. */
  close(): Promise<void>;
}

/** Serves an index that is in a file. Port 0 is any free one. */
export async function startExplorer(index: LatentIndex, port: number): Promise<Explorer> {
  /** That of the long call which is running. */
  let progress: Progress | null = null;
  const app = createApp(async (call, signal) => {
    if (call[0] === "progress") return { status: 200, json: JSON.stringify({ progress }) };
    let own: Progress | undefined;
    const answer = await reply(index, call, { signal, onProgress: (latest) => (progress = own = latest) });
    if (progress === own) progress = null;
    return answer;
  });
  const listener = getRequestListener(app.fetch);
  const server = createServer(
    { maxHeaderSize: REQUEST_BYTES, keepAliveTimeout: IDLE_MILLISECONDS },
    (request, response) => void listener(request, response),
  );
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const fault = code === "EADDRINUSE" ? "is in use" : `cannot be opened (${message})`;
    throw new LatentError(
      "PORT_UNAVAILABLE",
      `Port ${port} ${fault}. Choose another with ${mention("port")}, or ${mention("port: 0")} for any free one.`,
      { cause },
    );
  }
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/`,
    close: async (): Promise<void> => {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
