// One selection lights up everywhere. An element names its fields in data-f, and
// the nearest data-scope gives the prefix of the input that they belong to.

import { all, within } from "./dom";
import { getField, setField } from "./fields";
import { refresh } from "./live";

function scopeOf(element: Element): string {
  return element.closest<HTMLElement>("[data-scope]")?.dataset.scope ?? "";
}

export function light(form: HTMLFormElement, prefix: string, ids: string[], className: string): void {
  const inScope = (element: Element): boolean => scopeOf(element) === prefix;
  for (const element of all(`[data-f].${className}`, form).filter(inScope)) {
    element.classList.remove(className);
  }
  for (const id of ids) {
    for (const element of all(`[data-f~="${CSS.escape(id)}"]`, form).filter(inScope)) {
      element.classList.add(className);
    }
  }
}

export function selected(form: HTMLFormElement, prefix: string): string[] {
  return getField(form, `${prefix}sel`).split(" ").filter(Boolean);
}

/** Selects fields at once, and asks the server for the inspector. */
export function select(form: HTMLFormElement, prefix: string, ids: string[]): void {
  if (ids.join(" ") === selected(form, prefix).join(" ")) {
    return;
  }
  setField(form, `${prefix}sel`, ids.join(" "));
  light(form, prefix, ids, "on");
  revealSelection(form, prefix);
  form.dispatchEvent(new Event("selection:change", { bubbles: true }));
  refresh(form);
}

/** Selects the field that a button stands for. */
export function pick(button: HTMLButtonElement): void {
  if (button.form && button.name.endsWith("pick")) {
    select(button.form, button.name.slice(0, -"pick".length), [button.value]);
  }
}

/** Room for a pane's sticky heading, and for a cell's bracket. */
const revealMargin = 36;

/** Scrolls the pane that an element lies in, if that has a scroll bar of its own. The page stays where it is. */
function reveal(element: HTMLElement | undefined): void {
  let pane = element?.parentElement;
  while (pane && (pane.scrollHeight <= pane.clientHeight || getComputedStyle(pane).overflowY !== "auto")) {
    pane = pane.parentElement;
  }
  if (!element || !pane) {
    return;
  }
  const [box, room] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (box.top < room.top + revealMargin) {
    pane.scrollTop += box.top - room.top - revealMargin;
  } else if (box.bottom > room.bottom) {
    pane.scrollTop += Math.min(box.bottom - room.bottom + 8, box.top - room.top - revealMargin);
  }
}

/** Brings the first selected field into view, on the map and in the table. */
export function revealSelection(form: HTMLFormElement, prefix: string): void {
  for (const selector of [".cell.on", "[role=tabpanel] td > .on"]) {
    const lit = all(selector, form).filter((element) => scopeOf(element) === prefix && element.checkVisibility());
    reveal(lit.find((element) => element === document.activeElement) ?? lit[0]);
  }
}

export function preview(form: HTMLFormElement, element: HTMLElement | null): void {
  for (const lit of all(".hover", form)) {
    lit.classList.remove("hover");
  }
  const prefix = element && scopeOf(element);
  const ids = element?.dataset.f?.split(" ").filter(Boolean) ?? [];
  if (prefix !== null) {
    light(form, prefix, ids, "hover");
  }
  const cell = element?.matches(".on") ? null : form.querySelector(".cell.hover");
  const words = cell ? all(":scope > :is(b, .spoken)", cell).map((part) => part.textContent) : [];
  for (const line of all(".inspector .preview", form)) {
    line.textContent = scopeOf(line) === prefix ? words.join("") : "";
  }
}

export function startSelection(form: HTMLFormElement): void {
  form.addEventListener("click", (event) => {
    const button = within<HTMLButtonElement>(event, "button[name$=pick]");
    if (button) {
      event.preventDefault();
      pick(button);
      preview(form, null);
    }
  });
  let wasOpen = false;
  let revealed = "";
  form.addEventListener("pointerover", (event) => {
    if (event.pointerType !== "touch") {
      preview(form, within(event, "[data-f]"));
    }
  });
  form.addEventListener("pointerleave", () => preview(form, null));
  form.addEventListener("keydown", () => preview(form, null));
  // The inspector takes room from the map when it opens, and must not cover what it describes.
  form.addEventListener("live:shown", () => {
    const open = form.querySelector(".inspector:not(.idle)") !== null;
    if (open && !wasOpen) {
      form.querySelector(".cell:focus")?.scrollIntoView({ block: "nearest" });
    }
    wasOpen = open;
    // A reply can bring a selection, as from a look-up, or a new tab to show it in.
    const onShow = `${getField(form, "tab")} ${getField(form, "sel")}`;
    if (onShow !== revealed) {
      revealSelection(form, "");
    }
    revealed = onShow;
  });
  revealSelection(form, "");
}
