// On a narrow screen the page is one column, with the inspector over its foot.

import { all, within } from "./dom";

/** Follows a link within the page without touching the address, whose fragment may hold the route. */
function jump(event: MouseEvent): void {
  const link = within<HTMLAnchorElement>(event, "a.jump");
  const pane = link && document.querySelector<HTMLElement>(link.hash);
  if (pane) {
    event.preventDefault();
    pane.scrollIntoView();
    pane.focus({ preventScroll: true });
  }
}

function selectedCell(): Element | null {
  return all(".cell.on").find((cell) => cell.checkVisibility()) ?? document.querySelector(".register.on");
}

/** Scrolls the page until the inspector no longer covers what was pressed. */
export function uncover(pressed: Element | null): void {
  const inspector = document.querySelector(".inspected, .inspector:not(.idle)");
  if (!pressed?.isConnected || !inspector || getComputedStyle(inspector).position !== "sticky") {
    return;
  }
  const margin = 8;
  const box = pressed.getBoundingClientRect();
  const covered = box.bottom + margin - inspector.getBoundingClientRect().top;
  if (covered > 0 && box.top < innerHeight) {
    scrollBy(0, covered);
  }
}

/** A link's selection must not scroll the heading away. So where it would be covered, the inspector waits below the map. */
function spareSelection(): void {
  const bench = document.querySelector(".workbench");
  const cell = selectedCell();
  const inspector = document.querySelector(".inspector");
  if (cell && inspector && cell.getBoundingClientRect().bottom > inspector.getBoundingClientRect().top) {
    bench?.classList.add("untouched");
  }
}

function showInspector(): void {
  document.querySelector(".untouched")?.classList.remove("untouched");
}

export function startColumn(): void {
  let pressed: Element | null = null;
  document.addEventListener("click", (event) => {
    jump(event);
    pressed = within(event, ".cell, .register");
    if (pressed) {
      showInspector();
      uncover(pressed); // a press on the selected cell brings no reply
    }
  });
  document.addEventListener("selection:change", showInspector);
  spareSelection();
  document.body.addEventListener("live:shown", () => {
    uncover(pressed ?? document.querySelector(".cell:focus"));
    pressed = null;
  });
  document.addEventListener("toggle", (event) => within(event, ".expander") && uncover(selectedCell()), true);
}
