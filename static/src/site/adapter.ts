// The static site's adapter, which its builder puts in the head of every page. It stands in for the
// server, and starts the page's own script once the page that the address asks for is in place.

import { all } from "../dom";
import { askAndFollow, keepForOffline, startEngine } from "./engine";
import { startLeaving } from "./leave";
import { findPosted } from "./posted";
import { freshQuery, hasRoute, parse, renderedAhead, root } from "./routes";
import { showFailure } from "./status";

const html = document.documentElement;
const aboutThePage = "title, meta[property], meta[name=description]";
const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

/** A page that was rendered ahead has relative addresses, and its own address changes as it is edited. */
function fixAddresses(): void {
  for (const name of ["href", "action", "formaction"]) {
    for (const element of all(`:is(body *, [rel=icon])[${name}^="."]`)) {
      element.setAttribute(name, new URL(element.getAttribute(name) ?? "", location.href).href);
    }
  }
}

async function render(): Promise<string> {
  const { reply, address } = await askAndFollow(new Request(location.href));
  history.replaceState(history.state, "", address);
  return reply.text();
}

async function showRoute(): Promise<void> {
  const text = (await findPosted()) ?? (await render());
  const page = new DOMParser().parseFromString(text, "text/html");
  for (const old of all(aboutThePage, document.head)) {
    old.remove();
  }
  document.head.append(...all(aboutThePage, page.head));
  document.body.replaceWith(page.body);
  delete html.dataset.opening;
  document.getElementById(parse(location.href).anchor)?.scrollIntoView();
}

async function start(): Promise<void> {
  const routed = hasRoute(location);
  const ahead = renderedAhead(location.href);
  // On Back or a reload, leaving for another address would lose what was typed.
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const isNew = navigation?.type === "navigate" && !location.search.startsWith("?posted");
  // The page in the file is not the link's, and must never be taken for it.
  html.toggleAttribute("data-opening", routed);
  if (routed && isNew && ahead) {
    location.replace(ahead);
    return;
  }
  if (routed) {
    document.title = "kernmap";
    startEngine();
  }
  await parsed;
  fixAddresses();
  const scripts = all<HTMLLinkElement>("link[rel=modulepreload]").map((link) => link.href);
  if (location.search === freshQuery) {
    history.replaceState(history.state, "", root + location.hash);
  }
  if (routed) {
    await showRoute();
  }
  if (document.forms.length > 0) {
    startEngine();
  } else {
    keepForOffline();
  }
  await Promise.all(scripts.map((script) => import(script)));
}

html.dataset.static = "";
startLeaving();
start().catch((error: Error) => showFailure(error.message, "Try again", () => location.reload()));
