// Each history entry holds the fields of the page's live forms, so that Back,
// Forward and a reload bring back what was typed, however long it is.

import { all, within } from "./dom";
import { type Fields, readFields, writeFields } from "./fields";
import { refresh } from "./live";

/** Browsers allow only a few history updates a second. */
const saveMilliseconds = 350;
const topBarKey = "kernmap-top-bar";

const forms = all<HTMLFormElement>("form[data-live]");
/** The top bar's entry for this page. Explore and Compare each keep their own text. */
const section = document.querySelector(".top [aria-current=page]")?.textContent ?? "";
const fieldsKey = `kernmap-fields-${section}`;
let timer = 0;
/** The address for the fields as they are now; undefined until the server has answered for them. */
let address: string | undefined = document.body.dataset.address ?? location.href;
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
  return forms.length === 1 && isAtLink() ? (forms[0]?.getAttribute("action") ?? "") : location.href;
}

function isAtLink(): boolean {
  return /\/[kcs]\/[^/]+$/.test(location.pathname + location.hash);
}

function saveSoon(): void {
  settled = snapshot();
  timer ||= setTimeout(() => save(), saveMilliseconds);
}

/** Keeps a value in the tab's storage, or nothing where that is off or too small. */
function keep(key: string, value: unknown): void {
  try {
    sessionStorage.removeItem(key);
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The history entry must do.
  }
}

/** Takes a value out of the tab's storage. */
function take<T>(key: string): T | undefined {
  try {
    const kept = sessionStorage.getItem(key);
    sessionStorage.removeItem(key);
    return kept ? JSON.parse(kept) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Gives the fields that this page was last left with, after a reload or where the top bar led here.
 * A reload takes the history entry as it was when the reload began, which may lack the last edits.
 */
function resumed(): Fields[] | undefined {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const fromTopBar = take(topBarKey) === section && !isAtLink();
  return fromTopBar || navigation?.type === "reload" ? take(fieldsKey) : undefined;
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
  document.addEventListener("click", (event) => {
    const entry = within(event, ".top nav a");
    if (entry && !event.ctrlKey && !event.metaKey) {
      keep(topBarKey, entry.textContent);
    }
  });
  const kept = resumed();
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
  addEventListener("pagehide", () => keep(fieldsKey, snapshot()));
  restore(kept);
  if (document.body.dataset.address) {
    save(); // a reload of the address that was posted to would find no page
  }
}
