// The caveats take one line. They open by themselves when a reply brings a warning that this line does not show.

import { all } from "./dom";

function warnings(): HTMLElement[] {
  return all("#caveats [data-severity=warning]");
}

/** An edit above a warning changes its numbers, and does not make it new. */
function gist(warning: HTMLElement): string {
  return warning.textContent.replaceAll(/\d+/g, "");
}

export function startCaveats(): void {
  let seen = new Set(warnings().map(gist));
  let openedForWarning = false;
  document.body.addEventListener("live:shown", () => {
    const toggle = document.querySelector<HTMLDetailsElement>("#all-caveats");
    const [, ...later] = warnings();
    if (toggle && !toggle.open && later.some((warning) => !seen.has(gist(warning)))) {
      toggle.open = true;
      openedForWarning = true;
    } else if (toggle && openedForWarning && later.length === 0) {
      toggle.open = false;
      openedForWarning = false;
    }
    seen = new Set(warnings().map(gist));
  });
}
