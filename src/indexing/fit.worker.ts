import { serveStream } from "../workers/stream.js";
import { decompose } from "./fit.js";

serveStream(decompose);
