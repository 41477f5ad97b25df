// A details element with data-menu closes on Esc, on a click outside it, and once a choice is made.

import { all, within } from "./dom";

function close(menu: HTMLDetailsElement): void {
  if (menu.contains(document.activeElement)) {
    menu.querySelector("summary")?.focus();
  }
  menu.open = false;
}

function onKey(event: KeyboardEvent): void {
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
    chooseFirst(menu);
  } else {
    return;
  }
  event.preventDefault();
}

/** Picks the first match of a search, once the list is that search's. */
function chooseFirst(menu: HTMLDetailsElement): void {
  const choose = (): void => menu.querySelector<HTMLElement>("li button")?.click();
  const waiting = menu.closest("form[data-pending]");
  if (waiting) {
    waiting.addEventListener("live:shown", () => queueMicrotask(choose), { once: true });
  } else {
    choose();
  }
}

export function startMenus(): void {
  document.addEventListener("keydown", onKey, true);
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
