import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { LatentError } from "../errors.js";
import type { LatentIndex } from "../latent-index.js";
import { createApp } from "./app.js";
import { laneOf, reply } from "./routes.js";
import { Lane } from "./slow-calls.js";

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
  const lanes = { fits: new Lane(index), scans: new Lane(index) };
  const app = createApp((call, signal) => {
    const lane = laneOf(call[0]);
    return lane ? lanes[lane].run(call, signal) : reply(index, call);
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
      `Port ${port} ${fault}. Choose another with --port, or --port 0 for any free one.`,
      { cause },
    );
  }
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/`,
    close: async (): Promise<void> => {
      server.close().closeAllConnections();
      await Promise.all([once(server, "close"), lanes.fits.close(), lanes.scans.close()]);
    },
  };
}
