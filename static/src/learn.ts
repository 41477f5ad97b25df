// A lesson's habits: Enter hands the guess in, and a new scene or step is scrolled to.

import { all, within } from "./dom";

export function startLearn(): void {
  let moved: HTMLElement | null = null;
  let checked = false;
  document.addEventListener("click", (event) => {
    moved = within(event, ".scene, .step-buttons button");
    checked = within(event, "#check") !== null;
  });
  for (const form of document.forms) {
    form.addEventListener("live:shown", () => {
      if (moved) {
        form.querySelector(".lesson .picture")?.scrollTo({ top: 0 });
        all(".cell.on", form)
          .find((cell) => cell.checkVisibility())
          ?.scrollIntoView({ block: "nearest" });
      }
      // "Make the change" is gone once pressed, and the keyboard must not lose its place.
      if (moved?.isConnected === false) {
        form.querySelector<HTMLElement>("#marking")?.focus({ preventScroll: true });
      }
      if (checked) {
        form.querySelector("#marking")?.scrollIntoView({ block: "nearest" });
      }
      [moved, checked] = [null, false];
    });
  }
  document.getElementById("guess")?.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) {
      event.preventDefault();
      document.getElementById("check")?.click();
    }
  });
}
