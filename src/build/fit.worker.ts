import "../linalg/kernels/node-host.js";
import { serveStream } from "../workers/stream.js";
import { fit } from "./fit.js";

serveStream(fit);
