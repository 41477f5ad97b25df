// The service worker, which keeps one release's files. The site works without it.

import { intoFragment } from "../open-ended";
import { cacheName } from "./cache";

declare const self: ServiceWorkerGlobalScope;
/** The builder defines this before the script. Pages and files are relative to the site's folder. */
declare const site: { release: string; pages: string[]; files: string[]; openEnded: string[] };

/** A host that takes longer than this is not waited for. Its new release then shows at the next visit. */
const patienceMilliseconds = 400;

const root = self.registration.scope;
const name = cacheName(root, site.release);

async function install(): Promise<void> {
  const cache = await caches.open(name);
  // A file's address changes with its content, but a page's does not.
  await cache.addAll([...site.files, ...site.pages.map((page) => new Request(root + page, { cache: "no-cache" }))]);
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((key) => key.startsWith(cacheName(root, "")) && key !== name);
  await Promise.all(older.map((key) => caches.delete(key)));
  await self.clients.claim();
}

/** Asks the host first, so that a link made by a new release is read by that release. */
async function page(address: string): Promise<Response> {
  const fresh = fetch(address, { cache: "no-cache", redirect: "manual" });
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, patienceMilliseconds));
  const reply = await Promise.race([fresh, late]).catch(() => undefined);
  return reply && reply.status < 400 ? reply : ((await caches.match(address, { cacheName: name })) ?? fresh);
}

async function file(request: Request): Promise<Response> {
  return (await caches.match(request, { cacheName: name, ignoreVary: true })) ?? fetch(request);
}

/** Gives nothing for an address that is not this site's: another site may lie in a folder below it. */
function answer(request: Request): Promise<Response> | Response | undefined {
  const { origin, pathname } = new URL(request.url);
  const path = (origin + pathname).slice(root.length).replace(/index\.html$/, "");
  if (request.mode !== "navigate") {
    return site.files.includes(path) ? file(request) : undefined;
  }
  if (site.pages.includes(path)) {
    return page(root + path);
  }
  if (site.pages.includes(`${path}/`)) {
    return Response.redirect(`${root}${path}/`);
  }
  const link = intoFragment(request.url, site.openEnded);
  return link?.startsWith(`${root}#`) ? Response.redirect(link) : undefined;
}

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const reply = answer(event.request);
  if (reply) {
    event.respondWith(reply);
  }
});
