// Back and Next count from the step that was last asked for, which the server may not have drawn yet.

import { within } from "./dom";
import { select, selected } from "./selection";

export function startSteps(form: HTMLFormElement): void {
  document.addEventListener("click", (event) => {
    const button = within<HTMLButtonElement>(event, "#step-back, #step-next");
    const stepper = button?.closest<HTMLElement>("[data-steps]");
    if (!button || !stepper) {
      return;
    }
    event.preventDefault();
    const ids = stepper.dataset.steps?.split(" ") ?? [];
    const asked = ids.indexOf(selected(form, "")[0] ?? "");
    // Padding is no step of its own, and only the server knows which one it belongs to.
    const at = asked >= 0 ? asked : Number(stepper.dataset.at);
    const next = ids[button.id === "step-next" ? at + 1 : at - 1];
    if (next) {
      select(form, "", [next]);
    }
  });
}
