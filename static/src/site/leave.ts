// Links, plain forms and fetch lead to the engine, and never to the host.

import { within } from "../dom";
import { ask, askAndFollow, EngineFailure } from "./engine";
import { keepPosted } from "./posted";
import { destination, hasRoute, parse, root } from "./routes";
import { hideStatus, showFailure } from "./status";

/** Does with a request what the browser does when it navigates. */
async function navigate(request: Request): Promise<void> {
  try {
    const reply = await ask(request);
    const next = reply.headers.get("Location");
    const fileName = /filename="?([^";]+)/.exec(reply.headers.get("Content-Disposition") ?? "")?.[1];
    if (next) {
      location.assign(destination(next));
    } else if (fileName) {
      const href = URL.createObjectURL(await reply.blob());
      Object.assign(document.createElement("a"), { href, download: fileName }).click();
    } else {
      location.assign(`${root}${await keepPosted(await reply.text())}#${parse(request.url).route}`);
    }
  } catch (error) {
    showFailure(`${(error as Error).message} Your text is kept.`, "Close", hideStatus);
  }
}

/** Every form of the site posts. */
function onSubmit(event: SubmitEvent): void {
  if (!event.defaultPrevented) {
    event.preventDefault();
    const [form, button] = [event.target as HTMLFormElement, event.submitter];
    const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
    void navigate(new Request(action || location.href, { method: "POST", body: new FormData(form, button) }));
  }
}

function opensHere(event: MouseEvent, link: HTMLAnchorElement): boolean {
  const modified = [event.ctrlKey, event.metaKey, event.shiftKey, event.altKey].includes(true);
  const here = ["", "_self"].includes(link.target) || (link.target === "_top" && top === window);
  return here && !modified && !event.defaultPrevented;
}

function onClick(event: MouseEvent): void {
  const link = within<HTMLAnchorElement>(event, "a[href]");
  if (!link?.href.startsWith(root) || !opensHere(event, link)) {
    return;
  }
  if (hasRoute(link)) {
    event.preventDefault();
    location.assign(destination(link.href));
  } else if (hasRoute(location) && link.getAttribute("href")?.startsWith("#")) {
    event.preventDefault(); // the anchor would take the route's place
    const anchor = document.getElementById(link.hash.slice(1));
    anchor?.scrollIntoView();
    anchor?.focus();
  }
}

async function fetchFromEngine(input: RequestInfo | URL, init?: RequestInit): Promise<Response> {
  try {
    // An empty address means this page's, but resolves without the fragment.
    const { reply } = await askAndFollow(new Request(input || location.href, init));
    return reply;
  } catch (error) {
    if (!(error instanceof EngineFailure)) {
      throw error;
    }
    const heading = Object.assign(document.createElement("h1"), { textContent: error.message });
    return new Response(`<main>${heading.outerHTML}</main>`, { status: 503 });
  }
}

export function startLeaving(): void {
  window.fetch = fetchFromEngine;
  // On the window, these come after the page's own listeners.
  addEventListener("submit", onSubmit);
  addEventListener("click", onClick);
  // The page's own history entries have a state. One without is a link that was put in the address bar.
  addEventListener("popstate", (event) => {
    if (event.state === null && hasRoute(location)) {
      document.documentElement.dataset.opening = "";
      location.replace(destination(location.href));
    }
  });
}
