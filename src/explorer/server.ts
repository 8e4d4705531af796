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
/** The maximum size of a request's URL and headers together. */
const REQUEST_BYTES = 32 * 1024;
/**
 * The keep-alive timeout. It is longer than clients keep an idle connection, so that the server never closes
 * a connection just as a client reuses it.
 */
const IDLE_MILLISECONDS = 75_000;

export interface Explorer {
  readonly url: string;
  /** Stops the server, and drops any requests in progress. The index stays open. */
  close(): Promise<void>;
}

/**
 * Starts the explorer's HTTP server on 127.0.0.1, for an index that is stored in a file. Port 0 chooses any
 * free port.
 */
export async function startExplorer(index: LatentIndex, port: number): Promise<Explorer> {
  /** The latest progress of the long call that is running, or null if there is none. */
  let progress: Progress | null = null;
  const app = createApp(async (call, signal) => {
    if (call[0] === "progress") return { status: 200, json: JSON.stringify({ progress }) };
    let ownProgress: Progress | undefined;
    const onProgress = (latest: Progress): void => {
      ownProgress = latest;
      progress = latest;
    };
    const answer = await reply(index, call, { signal, onProgress });
    if (progress === ownProgress) progress = null;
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
