// Each history entry holds the fields of the page's live form, so that Back,
// Forward and a reload bring back what was typed, however long it is.

import { within } from "./dom";
import { type Fields, readFields, writeFields } from "./fields";
import { refresh } from "./live";

/** Browsers allow only a few history updates a second. */
const saveMilliseconds = 350;
const topBarKey = "kernmap-top-bar";

/** The top bar's entry for this page. Explore and Compare each keep their own text. */
const section = document.querySelector(".top [aria-current=page]")?.textContent ?? "";
const fieldsKey = `kernmap-form-${section}`;

function isAtLink(): boolean {
  return /\/[kcs]\/[^/]+$/.test(location.pathname + location.hash);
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
function resumed(): Fields | undefined {
  const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const fromTopBar = take(topBarKey) === section && !isAtLink();
  return fromTopBar || navigation?.type === "reload" ? take(fieldsKey) : undefined;
}

function track(form: HTMLFormElement, kept: Fields | undefined): void {
  let timer = 0;
  /** The address for the fields as they are now; undefined until the server has answered for them. */
  let address: string | undefined = document.body.dataset.address ?? location.href;
  let settled = readFields(form);

  const save = (fields = readFields(form)): void => {
    clearTimeout(timer);
    timer = 0;
    // A text that no link of a handy length holds gets the address that opens the page without a state.
    history.replaceState({ form: fields }, "", address ?? (isAtLink() ? form.getAttribute("action") : location.href));
  };
  const saveSoon = (): void => {
    settled = readFields(form);
    timer ||= setTimeout(() => save(), saveMilliseconds);
  };

  form.addEventListener("live:change", (event) => {
    if (event.detail.step) {
      save(settled);
      history.pushState({ form: readFields(form) }, "");
    }
    address = undefined;
    saveSoon();
  });
  form.addEventListener("live:shown", (event) => {
    address = event.detail || undefined;
    saveSoon();
  });
  addEventListener("popstate", () => {
    clearTimeout(timer);
    timer = 0;
    restore(form);
  });
  addEventListener("beforeunload", () => timer && save());
  addEventListener("pagehide", () => keep(fieldsKey, readFields(form)));
  restore(form, kept);
  if (document.body.dataset.address) {
    save(); // a reload of the address that was posted to would find no page
  }
}

function restore(form: HTMLFormElement, fields: Fields | undefined = history.state?.form): void {
  if (fields && JSON.stringify(fields) !== JSON.stringify(readFields(form))) {
    writeFields(form, fields);
    form.dispatchEvent(new Event("live:restored"));
    refresh(form);
  }
}

export function startHistory(form: HTMLFormElement | null): void {
  document.addEventListener("click", (event) => {
    const entry = within(event, ".top nav a");
    if (entry && !event.ctrlKey && !event.metaKey) {
      keep(topBarKey, entry.textContent);
    }
  });
  const kept = resumed();
  if (form) {
    track(form, kept);
  }
}
