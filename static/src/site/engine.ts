// The page's side of the engine, which answers one request at a time in a worker.

import type { Answered, Asked, Report } from "./messages";
import { facts, parse, root } from "./routes";
import { hideStatus, showProgress } from "./status";

/** The engine did not load, or stopped. The message is a whole sentence. */
export class EngineFailure extends Error {}

let worker: Worker | undefined;
let started = false;
let downloaded: number | undefined;
let waiting: { resolve(reply: Answered): void; reject(failure: EngineFailure): void } | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Starts to load the engine, unless that has begun. */
export function startEngine(): Worker {
  if (!worker) {
    worker = new Worker(root + facts.engine);
    worker.addEventListener("message", ({ data }: MessageEvent<Report>) => onReport(data));
    worker.addEventListener("error", () => onReport({ failed: "" }));
  }
  return worker;
}

function onReport(report: Report): void {
  if ("answered" in report) {
    waiting?.resolve(report.answered);
  } else if ("downloaded" in report) {
    downloaded = report.downloaded;
    drawProgress();
  } else if ("started" in report) {
    started = true;
    hideStatus();
    keepForOffline();
  } else {
    const what = started
      ? "The engine stopped on this input, which may be too large for a browser"
      : "The engine could not be loaded";
    worker?.terminate();
    [worker, started, downloaded] = [undefined, false, undefined];
    hideStatus();
    waiting?.reject(new EngineFailure(report.failed ? `${what}: ${report.failed}.` : `${what}.`));
  }
}

function drawProgress(): void {
  if (waiting && !started) {
    const size = `${(facts.engineBytes / 1e6).toFixed(1)} MB`;
    showProgress(
      downloaded === undefined ? "Starting kernmap…" : `Loading kernmap (${size}). The kernel stays in this browser.`,
      downloaded && downloaded / facts.engineBytes,
    );
  }
}

/** Where service workers are forbidden, as on plain HTTP, the site works but needs the network. */
export function keepForOffline(): void {
  navigator.serviceWorker?.register(`${root}offline.js`).catch(() => {});
}

/** Gives the handlers' response, and does not follow a redirect. A request that is aborted while it queues costs nothing. */
export async function ask(request: Request): Promise<Response> {
  const asked: Asked = {
    method: request.method,
    route: parse(request.url).route,
    headers: [...request.headers],
    body: new Uint8Array(await request.arrayBuffer()),
  };
  const turn = queue.then(() => {
    request.signal.throwIfAborted();
    return send(asked);
  });
  queue = turn.catch(() => {});
  const { body, ...head } = await turn;
  request.signal.throwIfAborted();
  return new Response(body.length > 0 ? body : null, head);
}

function send(asked: Asked): Promise<Answered> {
  return new Promise<Answered>((resolve, reject) => {
    waiting = { resolve, reject };
    startEngine().postMessage(asked, [asked.body.buffer]);
    drawProgress();
  }).finally(() => {
    waiting = undefined;
  });
}

/** Is ask, but follows redirects. The address is where they end. */
export async function askAndFollow(request: Request): Promise<{ reply: Response; address: string }> {
  const reply = await ask(request);
  const next = reply.headers.get("Location");
  return next ? askAndFollow(new Request(next, { signal: request.signal })) : { reply, address: request.url };
}
