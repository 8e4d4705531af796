// The web worker that runs an exported site's search. Its script is in the data folder, so it fetches the
// data files by their bare names.
import { asLatentError, LatentError } from "../../errors.js";
import { installHost } from "../../linalg/kernels/host.js";
import type { LanguageStemmer } from "../../text/stemmers.js";
import { Engine } from "../engine.js";
import { type Call, FETCH_TIMEOUT_MILLISECONDS, type Reply, type Request, STARTED } from "../messages.js";

/** The stemmers for English and the site's language. The exporter prepends their definition to this script. */
declare const STEMMERS: Readonly<Record<string, LanguageStemmer>>;

async function fetchFile(name: string): Promise<Uint8Array<ArrayBuffer>> {
  const url = new URL(name, location.href);
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(FETCH_TIMEOUT_MILLISECONDS) });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const unpacked = new Response(response.body.pipeThrough(new DecompressionStream("gzip")));
    return new Uint8Array(await unpacked.arrayBuffer());
  } catch (cause) {
    throw new LatentError(
      "UNREADABLE",
      `Could not load ${url.href}: ${(cause as Error).message}. Try again.`,
    );
  }
}

let installed: Promise<void> | undefined;

async function installKernels(): Promise<void> {
  const module = await WebAssembly.compile(await fetchFile("kernels.bin"));
  const startHelper = (): never => {
    throw new LatentError("INTERNAL", "A page's search has one thread.");
  };
  installHost({ sharesMemory: false, kernels: () => module, threadCount: () => 1, startHelper });
}

function kernels(): Promise<void> {
  return (installed ??= installKernels().catch((error: unknown) => {
    installed = undefined;
    throw error;
  }));
}

const engine = new Engine(fetchFile, (language) => STEMMERS[language], kernels);
const activeCalls = new Set<number>();

function answer(number: number, call: Call): Promise<unknown> {
  if (call.name === "search") return engine.search(call.query, call.options, () => !activeCalls.has(number));
  if (call.name === "list") return engine.list(call.options);
  return call.name === "related" ? engine.related(call.names, call.options) : engine.prepare();
}

addEventListener("message", ({ data: { number, call } }: MessageEvent<Request>) => {
  if (!call) {
    activeCalls.delete(number);
    return;
  }
  activeCalls.add(number);
  const reply = (outcome: Omit<Reply, "number">): void => {
    if (activeCalls.delete(number)) postMessage({ number, ...outcome });
  };
  answer(number, call).then(
    (result) => reply({ result }),
    (error: unknown) => {
      const { code, message } = asLatentError("The search", error);
      reply({ error: { code, message } });
    },
  );
});

postMessage({ number: STARTED } satisfies Reply);
