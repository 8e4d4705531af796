import { serveStream } from "../../workers/stream.js";
import { decompose } from "./decompose.js";

serveStream(decompose);
