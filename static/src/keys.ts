// An element with data-roving is one Tab stop, and the arrow keys move among its buttons.

import { all, hasModifier, isTyping, within } from "./dom";
import { pick, select } from "./selection";

export function keepOneStop(): void {
  for (const group of all("[data-roving]")) {
    const buttons = all("button", group);
    const stop =
      group.querySelector("button:focus") ?? group.querySelector("button.on, [aria-selected=true]") ?? buttons[0];
    for (const button of buttons) {
      const index = button === stop ? 0 : -1;
      if (button.tabIndex !== index) {
        button.tabIndex = index;
      }
    }
  }
}

/** Gives the first cell of the next or previous field. */
function beside(buttons: HTMLButtonElement[], from: HTMLButtonElement, by: 1 | -1): HTMLButtonElement | undefined {
  const ahead = by > 0 ? buttons.slice(buttons.indexOf(from)) : buttons.slice(0, buttons.indexOf(from)).reverse();
  const next = ahead.find((button) => button.value !== from.value);
  return by > 0 ? next : buttons.find((button) => button.value === next?.value);
}

/** Gives the cell of the next or previous row that lies under this one's left end. */
function across(from: HTMLButtonElement, by: 1 | -1): HTMLButtonElement | undefined {
  const row = from.closest(".row");
  const next = by > 0 ? row?.nextElementSibling : row?.previousElementSibling;
  const left = from.getBoundingClientRect().left + 1;
  return next
    ? all<HTMLButtonElement>("button", next).findLast((cell) => cell.getBoundingClientRect().left <= left)
    : undefined;
}

export function destination(group: HTMLElement, from: HTMLButtonElement, key: string): HTMLButtonElement | undefined {
  const buttons = all<HTMLButtonElement>("button", group);
  const by = key === "ArrowRight" || key === "ArrowDown" ? 1 : -1;
  switch (key) {
    case "Home":
      return buttons[0];
    case "End":
      return buttons.at(-1);
    case "ArrowUp":
    case "ArrowDown":
      return (from.matches(".cell") ? across(from, by) : beside(buttons, from, by)) ?? from;
    case "ArrowLeft":
    case "ArrowRight":
      return beside(buttons, from, by) ?? from;
    default:
      return undefined;
  }
}

/** Takes J and K to the next and the previous change. The current one has a number from 1, or is 0. */
export function stepChange(event: KeyboardEvent, current: number): void {
  const changes = all("[data-change]");
  const index = { j: current % changes.length, k: Math.max(current - 1, 0) - 1 }[event.key.toLowerCase()];
  const next = index === undefined ? undefined : changes.at(index);
  next?.focus();
  next?.click();
}

function rove(event: KeyboardEvent, group: HTMLElement, from: HTMLButtonElement): void {
  if (event.key === "Enter" && from.matches(".on")) {
    event.preventDefault();
    from.dispatchEvent(new Event("selection:jump", { bubbles: true }));
    return;
  }
  const to = destination(group, from, event.key);
  if (to) {
    event.preventDefault();
    to.focus();
    keepOneStop();
    if (to.role === "tab") {
      to.click();
    } else {
      pick(to);
    }
  }
}

function onKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || hasModifier(event) || isTyping(event)) {
    return;
  }
  const button = within<HTMLButtonElement>(event, "[data-roving] button");
  const group = button?.closest<HTMLElement>("[data-roving]");
  if (event.key === "?") {
    document.getElementById("shortcuts")?.togglePopover();
  } else if (event.key === "Escape" && !document.querySelector(":popover-open")) {
    for (const field of all<HTMLInputElement>("form[data-live] input[name$=sel]")) {
      select(field.form as HTMLFormElement, field.name.slice(0, -"sel".length), []);
    }
  } else if (button && group) {
    rove(event, group, button);
  }
}

export function startKeys(): void {
  document.addEventListener("keydown", onKey);
  document.body.addEventListener("live:shown", keepOneStop);
  keepOneStop();
}
