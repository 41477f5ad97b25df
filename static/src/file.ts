// The script of a single file. There is no server to ask, so all that a click shows waits in a template.

import { uncover } from "./column";
import { all, clickedRow, hasModifier, within } from "./dom";
import { destination, keepOneStop, stepChange } from "./keys";
import { light, preview } from "./selection";

const sheet = document.querySelector<HTMLFormElement>("#sheet") ?? document.createElement("form");
const prefixes = ["", "old-", "new-"];
/** The sheets that have been on show, with their open folds and their selection. */
const seen = new Map<string, Node[]>();

/** Selects the fields that a query such as "old-sel=arg1&change-sel=2" names, and nothing else. */
function select(query: URLSearchParams): void {
  let inspector: Node[] = [];
  for (const prefix of prefixes) {
    const id = query.get(`${prefix}sel`);
    light(sheet, prefix, id ? [id] : [], "on");
    const template = sheet.querySelector<HTMLTemplateElement>(`[data-inspects="${CSS.escape(prefix + id)}"]`);
    inspector = template ? [template.content.cloneNode(true)] : inspector;
  }
  for (const change of all("[data-change]", sheet)) {
    change.ariaCurrent = String(change.dataset.change === query.get("change-sel"));
  }
  const wasExpanded = sheet.querySelector(".inspected .expander[open]") !== null;
  sheet.querySelector(".inspected")?.replaceChildren(...inspector);
  sheet.querySelector(".inspected .expander")?.toggleAttribute("open", wasExpanded);
  preview(sheet, null);
  prepare();
  uncover(sheet.querySelector(".cell:focus"));
}

function pick(button: HTMLButtonElement): void {
  select(new URLSearchParams({ [button.name.replace(/pick$/, "sel")]: button.value }));
}

/** Opens the fold at that offset on every map, so that two sides stay in line. */
function unfold(button: HTMLElement): void {
  const row = button.closest(".row");
  const [above, offset] = [row?.previousElementSibling, row?.querySelector("template")?.dataset.fold];
  for (const template of all<HTMLTemplateElement>(`[data-fold="${offset}"]`, sheet)) {
    template.closest(".row")?.replaceWith(template.content);
  }
  above?.nextElementSibling?.querySelector("button")?.focus();
  prepare();
}

function lineOf(button: HTMLElement): Element | undefined {
  const prefix = button.closest<HTMLElement>("[data-scope]")?.dataset.scope ?? "";
  const lines = sheet.querySelector<HTMLOListElement>(`[data-listing="${prefix}"] ol`);
  return lines?.children[Number(button.dataset.line) - lines.start];
}

function showLine(line: Element | undefined): void {
  sheet.querySelector(".file-listing .on")?.classList.remove("on");
  line?.classList.add("on");
  line?.closest("details")?.setAttribute("open", "");
  line?.scrollIntoView({ block: "center" });
}

/** Switches off the controls whose rows or lines the file has no room for. */
function prepare(): void {
  for (const fold of all<HTMLButtonElement>(".fold:enabled", sheet)) {
    if (!fold.parentElement?.querySelector("template")) {
      fold.disabled = true;
      fold.append(" · not in this file");
    }
  }
  for (const link of all<HTMLButtonElement>("button[data-line]", sheet)) {
    link.disabled = !lineOf(link);
    link.classList.toggle("led", !link.disabled);
  }
  keepOneStop();
}

function showSheet(number: string): void {
  seen.set(sheet.dataset.number ?? "", [...sheet.childNodes]);
  sheet.replaceChildren(...(seen.get(number) ?? all<HTMLTemplateElement>(`#sheet${number}`).map((t) => t.content)));
  sheet.dataset.number = number;
  for (const button of all("[data-sheet]")) {
    button.ariaCurrent = String(button.dataset.sheet === number);
  }
  prepare();
}

function onClick(event: MouseEvent): void {
  const button = within<HTMLButtonElement>(event, "button") ?? clickedRow(event)?.querySelector("button");
  if (!button || button.disabled) {
    return;
  }
  event.preventDefault();
  if (button.dataset.sheet) {
    showSheet(button.dataset.sheet);
  } else if (button.dataset.line) {
    showLine(lineOf(button));
  } else if (button.matches(".fold")) {
    unfold(button);
  } else if (button.name.endsWith("pick")) {
    pick(button);
  } else {
    select(new URLSearchParams(button.value));
  }
}

function onKey(event: KeyboardEvent): void {
  if (hasModifier(event)) {
    return;
  }
  const from = within<HTMLButtonElement>(event, "[data-roving] button");
  const group = from?.closest<HTMLElement>("[data-roving]");
  const to = from && group && destination(group, from, event.key);
  if (to) {
    event.preventDefault();
    to.focus();
    if (to.name.endsWith("pick")) {
      pick(to);
    }
  } else if (event.key === "Escape") {
    select(new URLSearchParams());
  } else {
    stepChange(
      event,
      Number(sheet.querySelector<HTMLElement>("[data-change][aria-current=true]")?.dataset.change ?? 0),
    );
  }
}

document.addEventListener("click", onClick);
document.addEventListener("keydown", onKey);
sheet.addEventListener("pointerover", (event) => preview(sheet, within(event, "[data-f]")));
sheet.addEventListener("pointerleave", () => preview(sheet, null));
prepare();
document.documentElement.dataset.ready = "";
