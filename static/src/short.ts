// Short links are made on request. The browser keeps each one's key, so that its creator can delete it later.

import { within } from "./dom";
import { settled } from "./waiting";

interface ShortLink {
  url: string;
  id: string;
  delete_key: string;
  title: string;
}

const storageKey = "kernmap.short-links";
const api = document.getElementById("share")?.dataset.shortApi ?? "";

/** Where storage is switched off or full, the links last as long as the page. */
let unsaved: ShortLink[] | undefined;

function load(): ShortLink[] {
  try {
    return unsaved ?? JSON.parse(localStorage.getItem(storageKey) ?? "[]");
  } catch {
    return [];
  }
}

function save(links: ShortLink[]): void {
  try {
    localStorage.setItem(storageKey, JSON.stringify(links));
  } catch {
    unsaved = links;
  }
  draw();
}

function draw(): void {
  const template = document.querySelector<HTMLTemplateElement>("#short-entry");
  const entries = load().map((link) => {
    const entry = template?.content.firstElementChild?.cloneNode(true) as HTMLElement;
    const id = `short-${link.id}`;
    entry.dataset.id = link.id;
    entry.querySelector(".caption")?.append(link.title);
    Object.assign(entry.querySelector("input") ?? {}, { id, value: link.url });
    entry.querySelector("[data-copy]")?.setAttribute("data-copy", id);
    return entry;
  });
  document.getElementById("short-list")?.replaceChildren(...entries);
}

function say(text: string): void {
  document.getElementById("short-status")?.replaceChildren(text);
}

/** Gives the reply where its status is one of those wanted, and otherwise says why not. */
async function ask(url: string, request: RequestInit, wanted: number[]): Promise<Response | undefined> {
  try {
    const reply = await fetch(url, request);
    if (wanted.includes(reply.status)) {
      return reply;
    }
    const { error } = await reply.json();
    say(`Not done: ${error.message}. ${error.hint ?? ""}`);
  } catch {
    say("Not done: the server does not answer.");
  }
  return undefined;
}

async function create(button: HTMLElement): Promise<void> {
  const reply = await ask(api, { method: "POST", body: button.dataset.link ?? "" }, [201]);
  if (reply) {
    const title = `${document.title.replace(/ · kernmap$/, "")}, ${new Date().toLocaleDateString()}`;
    save([{ ...(await reply.json()), title }, ...load()]);
    say("Stored. Only this browser can delete it.");
    document.querySelector<HTMLElement>("#short-list [data-copy]")?.focus();
  }
}

async function remove(id: string): Promise<void> {
  const headers = { Authorization: `Bearer ${load().find((link) => link.id === id)?.delete_key}` };
  if (await ask(`${api}/${id}`, { method: "DELETE", headers }, [204, 404])) {
    save(load().filter((link) => link.id !== id));
    say("Deleted. The link no longer opens.");
    document.getElementById("short-create")?.focus();
  }
}

export function startShortLinks(form: HTMLFormElement, sheet: HTMLElement): void {
  let busy = false;
  sheet.addEventListener("beforetoggle", () => {
    say("");
    draw();
  });
  sheet.addEventListener("click", async (event) => {
    const button = within(event, "#short-create, [data-delete]");
    if (!button || busy) {
      return;
    }
    busy = true;
    const id = button.closest("li")?.dataset.id;
    await (id ? remove(id) : settled(form).then(() => (button.checkVisibility() ? create(button) : undefined)));
    busy = false;
  });
}
