// The Compare page's keys, and the habits of its two editors.

import { all, isTyping, within } from "./dom";
import { getField } from "./fields";
import { setFields } from "./live";

function step(form: HTMLFormElement, by: 1 | -1): void {
  const changes = all<HTMLButtonElement>("[data-change]", form);
  const current = Number(getField(form, "change-sel")) - 1;
  const next = changes.at(current < 0 && by < 0 ? -1 : (current + by) % changes.length);
  next?.focus();
  next?.click();
}

/** A second press before the reply to the first undoes it. */
function swap(form: HTMLFormElement): void {
  setFields(form, [["swap", getField(form, "swap") ? "" : "1"]], { step: true });
}

function onKey(form: HTMLFormElement, event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) {
    return;
  }
  const key = event.key.toLowerCase();
  if (key === "j" || key === "k") {
    step(form, key === "j" ? 1 : -1);
  } else if (key === "x" && form.querySelector("#swap")) {
    swap(form);
  }
}

export function startCompare(): void {
  const form = document.querySelector<HTMLFormElement>("form.compare");
  if (!form) {
    return;
  }
  document.addEventListener("keydown", (event) => onKey(form, event));
  form.addEventListener("click", (event) => {
    if (!within(event, "button") && getSelection()?.isCollapsed) {
      within(event, ".changes tbody tr")?.querySelector("button")?.click();
    }
  });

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
