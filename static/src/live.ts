// A form with data-live is posted as it is edited. The reply is a list of regions,
// each of which is morphed onto the element with the same id.

import morphdom from "morphdom";
import { within } from "./dom";
import { dropCarriers, setField } from "./fields";
import { keepingFocus } from "./focus";
import { endWait, startWait, timeLimit } from "./waiting";

/** A step is a change that Back undoes. Typing and selecting are not steps. */
export interface Change {
  step: boolean;
  /** The length of the text that was typed in, where that is the change. */
  typed?: number;
}

declare global {
  interface HTMLElementEventMap {
    /** A live form's fields changed. */
    "live:change": CustomEvent<Change>;
    /** The form is about to be posted. Listeners may add to the data. */
    "live:post": CustomEvent<FormData>;
    /** The reply is on the page. The detail is the address that stands for it, if there is one. */
    "live:shown": CustomEvent<string>;
  }
}

/** Long texts wait for a pause in the typing; short ones go at once. */
const pauseBytes = 30_000;
const pauseMilliseconds = 25;

const narrow = matchMedia("(width < 720px)");
let pending: AbortController | undefined;

/** Posts the form and shows the reply. Whatever was on its way is dropped, so an old reply never lands on a new one. */
export function refresh(form: HTMLFormElement, change: Change = { step: false }): void {
  pending?.abort();
  pending = new AbortController();
  const { signal } = pending;
  startWait(form);
  form.dispatchEvent(new CustomEvent("live:change", { bubbles: true, detail: change }));
  const send = (): void => void post(form, signal);
  if (change.typed === undefined) {
    setTimeout(send); // after the event's other listeners
  } else if (change.typed > pauseBytes) {
    setTimeout(send, pauseMilliseconds);
  } else {
    queueMicrotask(send); // before the editor is painted
  }
}

/** Gives fields new values, as a button named "set" does. */
export function setFields(form: HTMLFormElement, values: Iterable<[string, string]>, change?: Change): void {
  for (const [name, value] of values) {
    setField(form, name, value);
  }
  refresh(form, change);
}

async function post(form: HTMLFormElement, signal: AbortSignal): Promise<void> {
  if (signal.aborted) {
    return;
  }
  const data = new FormData(form);
  data.set("live", narrow.matches ? "8" : "16");
  form.dispatchEvent(new CustomEvent("live:post", { bubbles: true, detail: data }));
  let problem = "";
  try {
    const request = { method: "POST", body: data, signal: AbortSignal.any([signal, timeLimit(data)]) };
    const reply = await fetch(form.getAttribute("action") ?? "", request);
    const html = await reply.text();
    signal.throwIfAborted();
    if (reply.ok) {
      keepingFocus(() => show(form, html));
    } else {
      const page = new DOMParser().parseFromString(html, "text/html");
      problem = page.querySelector("main h1")?.textContent ?? `The server answered with status ${reply.status}.`;
    }
  } catch (error) {
    if (signal.aborted) {
      return;
    }
    if (error instanceof DOMException) {
      problem = "The server has not answered in time.";
    } else if (error instanceof TypeError) {
      problem = "The server does not answer.";
    } else {
      throw error;
    }
  }
  endWait(form, problem);
}

function show(form: HTMLFormElement, html: string): void {
  const reply = document.createElement("template");
  reply.innerHTML = html;
  let address = "";
  for (const region of [...reply.content.children] as HTMLElement[]) {
    const { title, load } = region.dataset;
    const old = document.getElementById(region.id);
    if (old) {
      morphdom(old, region, { onBeforeElUpdated: needsUpdate });
    } else if (load !== undefined) {
      setField(form, load, (region as HTMLTextAreaElement).value);
    } else if (title !== undefined) {
      document.title = title;
      address = region.dataset.address ?? "";
    }
  }
  dropCarriers(form);
  form.dispatchEvent(new CustomEvent("live:shown", { bubbles: true, detail: address }));
}

function needsUpdate(old: HTMLElement, fresh: HTMLElement): boolean {
  if (old instanceof HTMLDetailsElement) {
    fresh.toggleAttribute("open", old.open);
  }
  // Where no option says that it is selected, morphdom would select none.
  if (fresh instanceof HTMLSelectElement) {
    fresh.selectedOptions[0]?.setAttribute("selected", "");
  }
  // The server trims what it echoes, which must not eat a space that was just typed.
  if (old === document.activeElement && old.matches("textarea, [type=text], [type=search]")) {
    const [typed, echoed] = [old as HTMLInputElement, fresh as HTMLInputElement];
    if (typed.value.trim() === echoed.value.trim()) {
      echoed.value = typed.value;
      return !(old instanceof HTMLTextAreaElement);
    }
  }
  return old.matches("input, select, textarea") || !old.isEqualNode(fresh);
}

function onSubmit(form: HTMLFormElement, event: SubmitEvent): void {
  const button = event.submitter;
  if (button?.hasAttribute("formaction")) {
    return; // leaves the page, as a plain form would
  }
  event.preventDefault();
  if (button instanceof HTMLButtonElement && button.name === "set") {
    const values = new URLSearchParams(button.value);
    setFields(form, values, { step: ![...values.keys()].every((name) => /(^|-)(tab|sel|open)$/.test(name)) });
  } else if (button instanceof HTMLButtonElement && button.name) {
    setFields(form, [[button.name, button.value]], { step: true });
  } else {
    refresh(form);
  }
}

export function startLiveForm(form: HTMLFormElement): void {
  form.addEventListener("submit", (event) => onSubmit(form, event));
  form.addEventListener("input", (event) => {
    if (within(event, "[name]:not([type=file])")) {
      refresh(form, { step: within(event, "select, [type=checkbox], [type=radio]") !== null });
    }
  });
  narrow.addEventListener("change", () => refresh(form));
  // The server takes any browser but a phone's to be wide.
  if (narrow.matches && form.querySelector(".bytes16:not(.alternate)")) {
    refresh(form);
  }
}
