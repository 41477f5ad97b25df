// The keyboard keeps its place when a reply takes away the control that it was on.

import { all } from "./dom";

function firstStop(region: Element): HTMLElement | undefined {
  const stops = all("button:enabled, a[href], input:enabled, select:enabled, summary, [tabindex]", region);
  const usable = stops.filter((stop) => stop.tabIndex >= 0 && stop.checkVisibility());
  return usable.find((stop) => stop.closest("[data-roving]")) ?? usable[0];
}

/** Runs a change of the page. If that drops the focus, it goes to the nearest region that is left. */
export function keepingFocus(change: () => void): void {
  const focused = document.activeElement;
  const regions: Element[] = [];
  for (let region = focused?.parentElement; region; region = region.parentElement) {
    regions.push(region);
  }
  change();
  if (focused?.isConnected === false && document.activeElement === document.body) {
    const region = regions.find((candidate) => candidate.isConnected && firstStop(candidate));
    (region && firstStop(region))?.focus({ preventScroll: true });
  }
}
