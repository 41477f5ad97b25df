// A details element with data-menu closes on Esc, on a click outside it, and once a choice is made.

import { all, within } from "./dom";
import { settled } from "./waiting";

function close(menu: HTMLDetailsElement): void {
  if (menu.contains(document.activeElement)) {
    menu.querySelector("summary")?.focus();
  }
  menu.open = false;
}

function onKey(form: HTMLFormElement, event: KeyboardEvent): void {
  const menu = within<HTMLDetailsElement>(event, "[data-menu][open]");
  if (!menu) {
    return;
  }
  const stops = all("[type=search], li button", menu);
  const at = stops.indexOf(event.target as HTMLElement);
  if (event.key === "Escape") {
    close(menu);
  } else if (at >= 0 && (event.key === "ArrowDown" || event.key === "ArrowUp")) {
    stops[at + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
  } else if (at === 0 && event.key === "Enter") {
    // The first match of a search, once the list is that search's.
    void settled(form).then(() => menu.querySelector<HTMLElement>("li button")?.click());
  } else {
    return;
  }
  event.preventDefault();
}

export function startMenus(form: HTMLFormElement): void {
  document.addEventListener("keydown", (event) => onKey(form, event), true);
  document.addEventListener("click", (event) => {
    for (const menu of all<HTMLDetailsElement>("[data-menu][open]")) {
      if (within(event, "[data-menu]") !== menu || within(event, "li button")) {
        close(menu);
      }
    }
  });
  document.addEventListener(
    "toggle",
    (event) => within(event, "[data-menu][open]")?.querySelector<HTMLElement>("[type=search]")?.focus(),
    true,
  );
}
