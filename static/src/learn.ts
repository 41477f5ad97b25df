// A lesson's habits: Enter hands the guess in, and a new scene or step is scrolled to.

import { all, within } from "./dom";

export function startLearn(form: HTMLFormElement): void {
  let moved: HTMLElement | null = null;
  let pressed: HTMLElement | null = null;
  document.addEventListener("click", (event) => {
    moved = within(event, ".scene, .step-buttons button");
    pressed = within(event, "#question button:not(.term)");
  });
  form.addEventListener("live:shown", () => {
    if (moved) {
      form.querySelector(".lesson .picture")?.scrollTo({ top: 0 });
      all(".cell.on, .workgroup .on", form)
        .find((cell) => cell.checkVisibility())
        ?.scrollIntoView({ block: "nearest" });
    }
    // The question's buttons are gone once pressed, and the keyboard must not lose its place.
    if (pressed?.isConnected === false) {
      form.querySelector<HTMLElement>("#marking")?.focus({ preventScroll: true });
    }
    if (pressed) {
      form.querySelector("#marking")?.scrollIntoView({ block: "nearest" });
    }
    [moved, pressed] = [null, null];
  });
  document.addEventListener("keydown", (event) => {
    if (within(event, "#guess") && event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      document.getElementById("check")?.click();
    }
  });
}
