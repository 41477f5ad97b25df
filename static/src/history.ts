// Each history entry holds the fields of the page's live forms, so that Back,
// Forward and a reload bring back what was typed, however long it is.

import { all } from "./dom";
import { type Fields, readFields, writeFields } from "./fields";
import { refresh } from "./live";

/** Browsers allow only a few history updates a second. */
const saveMilliseconds = 350;
const storageKey = "kernmap-fields";

const forms = all<HTMLFormElement>("form[data-live]");
let timer = 0;
/** The address for the fields as they are now; undefined until the server has answered for them. */
let address: string | undefined = location.href;
let settled: Fields[] = [];

function snapshot(): Fields[] {
  return forms.map(readFields);
}

function save(fields: Fields[] = snapshot()): void {
  clearTimeout(timer);
  timer = 0;
  history.replaceState({ fields }, "", address ?? plainAddress());
}

/** An address that opens the page without a state, for a text that no link of a handy length holds. */
function plainAddress(): string {
  return forms.length === 1 && /\/[kcs]\/[^/]+$/.test(location.pathname + location.hash)
    ? (forms[0]?.getAttribute("action") ?? "")
    : location.href;
}

function saveSoon(): void {
  settled = snapshot();
  timer ||= setTimeout(() => save(), saveMilliseconds);
}

/** A reload takes the entry as it was when the reload began, so the last edits travel in the tab's storage. */
function keepForReload(): void {
  try {
    sessionStorage.setItem(storageKey, JSON.stringify(snapshot()));
  } catch {
    // Storage is off or too small, and the history entry must do.
  }
}

function keptForReload(): Fields[] | undefined {
  try {
    const kept = sessionStorage.getItem(storageKey);
    sessionStorage.removeItem(storageKey);
    const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
    return kept && navigation?.type === "reload" ? JSON.parse(kept) : undefined;
  } catch {
    return undefined;
  }
}

function restore(saved: Fields[] | undefined = history.state?.fields): void {
  forms.forEach((form, i) => {
    const fields = saved?.[i];
    if (fields && JSON.stringify(fields) !== JSON.stringify(readFields(form))) {
      writeFields(form, fields);
      form.dispatchEvent(new Event("live:restored", { bubbles: true }));
      refresh(form);
    }
  });
}

export function startHistory(): void {
  if (forms.length === 0) {
    return;
  }
  settled = snapshot();
  document.body.addEventListener("live:change", (event) => {
    if (event.detail.step) {
      save(settled);
      history.pushState({ fields: snapshot() }, "");
    }
    address = undefined;
    saveSoon();
  });
  document.body.addEventListener("live:shown", (event) => {
    address = event.detail || undefined;
    saveSoon();
  });
  addEventListener("popstate", () => {
    clearTimeout(timer);
    timer = 0;
    restore();
  });
  addEventListener("beforeunload", () => timer && save());
  addEventListener("pagehide", keepForReload);
  // A page that comes back from the browser's cache must not later be reloaded with another page's fields.
  addEventListener("pageshow", (event) => event.persisted && keptForReload());
  restore(keptForReload());
}
