// The Share sheet's links are made only while it is open.

import { within } from "./dom";
import { refresh } from "./live";

const confirmMilliseconds = 1500;

async function copy(button: HTMLElement): Promise<void> {
  const form = button.closest("form[data-pending]");
  if (form) {
    await new Promise((resolve) => form.addEventListener("live:shown", resolve, { once: true }));
  }
  const source = document.getElementById(button.dataset.copy ?? "") as HTMLInputElement;
  source.select();
  // Pages served over plain HTTP from another host have no clipboard API.
  const copied = await navigator.clipboard?.writeText(source.value).then(
    () => true,
    () => false,
  );
  button.dataset.label ??= button.textContent;
  button.textContent = copied ? "Copied" : "Press Ctrl+C";
  setTimeout(() => {
    button.textContent = button.dataset.label ?? button.textContent;
  }, confirmMilliseconds);
}

export function startShare(): void {
  document.addEventListener("click", (event) => {
    const button = within(event, "[data-copy]");
    if (button) {
      void copy(button);
    }
  });
  const sheet = document.getElementById("share");
  const form = sheet?.closest("form");
  if (!sheet || !form) {
    return;
  }
  sheet.addEventListener("beforetoggle", (event) => event.newState === "open" && refresh(form));
  form.addEventListener("live:post", ({ detail: data }) => {
    if (sheet.matches(":popover-open")) {
      data.set("share", "1");
    }
  });
}
