// The server answers a look-up. This only brings its fields into view, and lets Enter select them again.

import { hasModifier, isTyping } from "./dom";
import { setFields } from "./live";
import { revealSelection } from "./selection";

function lookupBox(): HTMLInputElement | null {
  return document.querySelector<HTMLInputElement>("#lookup-query");
}

function onKey(form: HTMLFormElement, event: KeyboardEvent): void {
  const box = lookupBox();
  if (!box || hasModifier(event)) {
    return;
  }
  if (event.target === box && event.key === "Enter") {
    event.preventDefault();
    setFields(form, [["looked-up", ""]]);
  } else if (event.key === "/" && !isTyping(event)) {
    event.preventDefault();
    box.focus();
    box.select();
  }
}

export function startLookup(form: HTMLFormElement): void {
  document.addEventListener("keydown", (event) => onKey(form, event));
  document.body.addEventListener("live:shown", () => {
    if (lookupBox() === document.activeElement) {
      revealSelection(form, "");
    }
  });
}
