// The Share sheet's links are made only while it is open.

import { within } from "./dom";
import { refresh } from "./live";
import { startShortLinks } from "./short";
import { settled } from "./waiting";

const confirmMilliseconds = 1500;

function isField(element: HTMLElement): element is HTMLInputElement | HTMLTextAreaElement {
  return element.matches("input, textarea");
}

function selectAll(source: HTMLElement): void {
  if (isField(source)) {
    source.focus();
    source.select();
  } else {
    getSelection()?.selectAllChildren(source);
  }
}

async function copy(form: HTMLFormElement, button: HTMLElement): Promise<void> {
  await settled(form);
  const source = document.getElementById(button.dataset.copy ?? "");
  if (!source || !button.checkVisibility()) {
    return; // the wait may have ended in a failure, which withdraws the links
  }
  // Pages served over plain HTTP from another host have no clipboard API.
  const copied = await navigator.clipboard?.writeText(isField(source) ? source.value : source.textContent).then(
    () => true,
    () => false,
  );
  if (!copied) {
    selectAll(source);
  }
  button.dataset.label ??= button.textContent;
  button.textContent = copied ? "Copied" : "Press Ctrl+C";
  setTimeout(() => {
    button.textContent = button.dataset.label ?? button.textContent;
  }, confirmMilliseconds);
}

export function startShare(form: HTMLFormElement): void {
  document.addEventListener("click", (event) => {
    // The pages that an embedded view links to refuse to be framed.
    within(event, ".embedded a")?.setAttribute("target", "_blank");
    const button = within(event, "[data-copy]");
    if (button) {
      void copy(form, button);
    }
  });
  const sheet = document.getElementById("share");
  if (!sheet) {
    return;
  }
  sheet.addEventListener("beforetoggle", (event) => {
    if (event.newState === "open") {
      refresh(form);
      void settled(form).then(() => sheet.querySelector<HTMLElement>("[data-copy]")?.focus());
    }
  });
  form.addEventListener("live:post", ({ detail: data }) => {
    if (sheet.matches(":popover-open")) {
      data.set("share", "1");
    }
  });
  if (sheet.querySelector(".short-links")) {
    startShortLinks(form, sheet);
  }
}
