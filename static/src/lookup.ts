// The server answers a look-up. This only brings its fields into view, and lets Enter select them again.

import { isTyping } from "./dom";
import { setFields } from "./live";
import { revealSelection } from "./selection";

function lookupBox(): HTMLInputElement | null {
  return document.querySelector<HTMLInputElement>("#lookup-query");
}

function onKey(event: KeyboardEvent): void {
  const box = lookupBox();
  if (box?.form && event.target === box && event.key === "Enter") {
    event.preventDefault();
    setFields(box.form, [["looked-up", ""]]);
  } else if (box && event.key === "/" && !isTyping(event) && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    box.focus();
    box.select();
  }
}

export function startLookup(): void {
  document.addEventListener("keydown", onKey);
  document.body.addEventListener("live:shown", () => {
    const box = lookupBox();
    if (box?.form && box === document.activeElement) {
      revealSelection(box.form, "");
    }
  });
}
