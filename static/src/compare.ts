// The Compare page's keys, and the habits of its two editors.

import { all, clickedRow, hasModifier, isTyping, within } from "./dom";
import { getField } from "./fields";
import { stepChange } from "./keys";
import { setFields } from "./live";

/** A second press before the reply to the first undoes it. */
function swap(form: HTMLFormElement): void {
  setFields(form, [["swap", getField(form, "swap") ? "" : "1"]], { step: true });
}

function onKey(form: HTMLFormElement, event: KeyboardEvent): void {
  if (hasModifier(event) || isTyping(event)) {
    return;
  }
  stepChange(event, Number(getField(form, "change-sel")));
  if (event.key.toLowerCase() === "x" && form.querySelector("#swap")) {
    swap(form);
  }
}

export function startCompare(form: HTMLFormElement): void {
  if (!form.matches(".compare")) {
    return;
  }
  document.addEventListener("keydown", (event) => onKey(form, event));
  form.addEventListener("click", (event) => clickedRow(event)?.querySelector<HTMLElement>("[data-change]")?.click());

  const editors = all<HTMLDetailsElement>(".side-source", form);
  const showEditors = (open: boolean): void => {
    for (const editor of editors) {
      editor.open = open;
    }
    form.classList.toggle("editing", open);
  };
  showEditors(editors.some((editor) => editor.open));
  for (const editor of editors) {
    editor.addEventListener("toggle", () => showEditors(editor.open));
  }
  // A file needs an editor to drop on, and an error one to be mended in.
  document.addEventListener("dragenter", (event) => event.dataTransfer?.types.includes("Files") && showEditors(true));
  form.addEventListener("live:shown", () => form.querySelector(".side-failure p") && showEditors(true));
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (editors.length > 0 && !within(event, "input, textarea, [data-editor]") && text.includes("@@ -")) {
      setFields(form, [["new-source", text]], { step: true });
    }
  });
}
