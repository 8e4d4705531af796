import { CHUNKS_IN_USE } from "../../query/projection.js";
import { serveProducer } from "../../workers/stream.js";
import { decompose } from "./decompose.js";

void serveProducer(decompose, CHUNKS_IN_USE - 1);
