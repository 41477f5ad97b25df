// The one box in which the static site shows progress, or says what went wrong.

const box = Object.assign(document.createElement("div"), { id: "engine-status" });
const words = document.createElement("p");
const bar = Object.assign(document.createElement("progress"), { ariaLabel: "Download" });

/** The fraction is of the engine's download. Without one, the bar only moves. */
export function showProgress(text: string, fraction?: number): void {
  if (fraction === undefined) {
    bar.removeAttribute("value");
  } else {
    bar.value = fraction;
  }
  show("status", text, bar);
}

export function showFailure(text: string, label: string, action: () => void): void {
  const button = Object.assign(document.createElement("button"), { className: "button", textContent: label });
  button.addEventListener("click", action);
  show("alert", text, button);
}

export function hideStatus(): void {
  box.remove();
}

function show(role: string, text: string, control: HTMLElement): void {
  box.role = role;
  if (words.textContent !== text) {
    words.textContent = text;
  }
  if (!control.isConnected) {
    box.replaceChildren(words, control);
    document.body?.append(box);
  }
}
