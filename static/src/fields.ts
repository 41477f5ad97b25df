// A live form's fields are the whole state of a page.

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

export type Fields = Record<string, string>;

function controls(form: HTMLFormElement, selector: string): Control[] {
  return [...form.querySelectorAll<Control>(`:is(input:not([type=file]), select, textarea)${selector}`)];
}

function isTicked(control: Control): control is HTMLInputElement {
  return control.type === "checkbox" || control.type === "radio";
}

export function getField(form: HTMLFormElement, name: string): string {
  return valueAmong(controls(form, `[name="${CSS.escape(name)}"]`));
}

function valueAmong(named: Control[]): string {
  return named.find((control) => !isTicked(control) || control.checked)?.value ?? "";
}

/** Gives a field a value without posting the form. A field that is not on the page is carried until the next reply. */
export function setField(form: HTMLFormElement, name: string, value: string): void {
  const named = controls(form, `[name="${CSS.escape(name)}"]`);
  if (named.length === 0) {
    const carrier = Object.assign(document.createElement("input"), { type: "hidden", name, value });
    carrier.dataset.carried = "";
    form.append(carrier);
  }
  for (const control of named) {
    if (isTicked(control)) {
      control.checked = control.value === value;
      control.disabled &&= !control.checked;
    } else if (control.value !== value) {
      if (control instanceof HTMLSelectElement && ![...control.options].some((option) => option.value === value)) {
        control.add(new Option(value));
      }
      control.disabled = false;
      control.value = value;
      control.dispatchEvent(new Event("set"));
    }
  }
}

/** Gives the form's state. A carrier that is on its way is left out, since it may be a press of a button. */
export function readFields(form: HTMLFormElement): Fields {
  const fields: Fields = {};
  for (const control of controls(form, '[name]:enabled:not([data-carried=""])')) {
    fields[control.name] ||= valueAmong([control]);
  }
  return fields;
}

/** Replaces the form's whole state. */
export function writeFields(form: HTMLFormElement, fields: Fields): void {
  for (const carrier of controls(form, "[data-carried]")) {
    carrier.remove();
  }
  for (const name of new Set([...Object.keys(readFields(form)), ...Object.keys(fields)])) {
    setField(form, name, fields[name] ?? "");
  }
  for (const carrier of form.querySelectorAll<HTMLElement>("[data-carried]")) {
    carrier.dataset.carried = "restored";
  }
}

/** Drops the carriers that a reply has answered. Restored state waits until the page has a place for it. */
export function dropCarriers(form: HTMLFormElement): void {
  for (const carrier of controls(form, "[data-carried]")) {
    const placed = controls(form, `[name="${CSS.escape(carrier.name)}"]`).length > 1;
    if (placed || carrier.value === "" || carrier.dataset.carried !== "restored") {
      carrier.remove();
    }
  }
}

/** The fields that point into one text, and mean nothing in another. */
export const choicesInText: readonly string[] = ["kernel", "sel", "open", "pin", "must", "define", "template", "run"];
