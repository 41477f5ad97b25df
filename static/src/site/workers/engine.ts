// Runs web/staticsite/wasm. The builder puts Go's wasm_exec.js and the xz decoder before this script, in engine/RELEASE.

import type { Answered, Asked, Report } from "../messages";
import { cacheName } from "./cache";

declare const self: DedicatedWorkerGlobalScope & {
  answer(asked: Asked, done: (answered: Answered) => void): void;
  Go: new () => {
    argv: string[];
    importObject: WebAssembly.Imports;
    run(instance: WebAssembly.Instance): Promise<void>;
  };
  "xz-decompress": { XzReadableStream: new (packed: ReadableStream) => ReadableStream };
};

const root = new URL("../..", location.href);
const release = location.pathname.split("/").at(-2) ?? "";
const unpackedName = "engine.wasm";

function tell(report: Report, transfer: Transferable[] = []): void {
  self.postMessage(report, transfer);
}

/** The file is xz, a third smaller than gzip, under a name that no host unpacks or packs again. */
async function download(): Promise<Response> {
  const packed = await fetch("engine.bin");
  if (!packed.ok || !packed.body) {
    throw new Error(`the host answered with status ${packed.status}`);
  }
  let downloaded = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      downloaded += chunk.length;
      tell({ downloaded });
      next.enqueue(chunk);
    },
  });
  const unpacked = new self["xz-decompress"].XzReadableStream(packed.body.pipeThrough(counter));
  return new Response(await new Response(unpacked).arrayBuffer(), { headers: { "Content-Type": "application/wasm" } });
}

/** Unpacking takes longer than all else on a second visit, so its result is kept where the browser allows that. */
async function load(): Promise<Response> {
  const cache = await self.caches?.open(cacheName(root.href, release)).catch(() => undefined);
  const kept = await cache?.match(unpackedName);
  if (kept) {
    return kept;
  }
  const engine = await download();
  await cache?.put(unpackedName, engine.clone()).catch(() => {});
  return engine;
}

async function start(): Promise<void> {
  const go = new self.Go();
  go.argv = ["kernmap", root.origin, root.pathname];
  const { instance } = await WebAssembly.instantiateStreaming(load(), go.importObject);
  void go.run(instance).then(() => tell({ failed: "" }), fail);
  tell({ started: true });
}

function fail(error: Error): void {
  tell({ failed: error.message.replace(/\.$/, "") });
}

const running = start();
running.catch(fail);
self.addEventListener("message", ({ data }: MessageEvent<Asked>) => {
  running.then(() => self.answer(data, (answered) => tell({ answered }, [answered.body.buffer]))).catch(fail);
});
