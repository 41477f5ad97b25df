// Links, plain forms and fetch lead to the engine, and never to the host.

import { within } from "../dom";
import { ask, askAndFollow, EngineFailure } from "./engine";
import { keepPosted } from "./posted";
import { destination, hasRoute, parse, root } from "./routes";
import { hideStatus, showFailure } from "./status";

/** Saves a reply that is an attachment, and reports whether it was one. */
export async function saveAttachment(reply: Response): Promise<boolean> {
  const disposition = reply.headers.get("Content-Disposition") ?? "";
  if (!disposition.startsWith("attachment")) {
    return false;
  }
  const href = URL.createObjectURL(await reply.blob());
  const download = /filename="?([^";]+)/.exec(disposition)?.[1] ?? "";
  Object.assign(document.createElement("a"), { href, download }).click();
  return true;
}

/** Does with a request what the browser does when it navigates. */
async function navigate(request: Request): Promise<void> {
  try {
    const reply = await ask(request);
    const next = reply.headers.get("Location");
    if (next) {
      location.assign(destination(next));
    } else if (!(await saveAttachment(reply))) {
      location.assign(`${root}${await keepPosted(await reply.text())}#${parse(request.url).route}`);
    }
  } catch (error) {
    showFailure(`${(error as Error).message} Your text is kept.`, "Close", hideStatus);
  }
}

function onSubmit(event: SubmitEvent): void {
  const [form, button] = [event.target as HTMLFormElement, event.submitter];
  const setting = (name: string) => button?.getAttribute(`form${name}`) ?? form.getAttribute(name);
  const method = setting("method")?.toUpperCase();
  if (event.defaultPrevented || method === "DIALOG") {
    return;
  }
  event.preventDefault();
  const [action, body] = [setting("action") || location.href, new FormData(form, button)];
  if (method === "POST") {
    void navigate(new Request(action, { method, body }));
  } else {
    const query = new URLSearchParams([...body].map(([name, value]) => [name, String(value)]));
    location.assign(destination(`#${parse(action).route.split("?")[0]}?${query}`));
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
    if (link.hasAttribute("download")) {
      void navigate(new Request(link.href));
    } else {
      location.assign(destination(link.href));
    }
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
