// What a live form shows while its reply is slow, and when none comes.

/** A reply that takes less is not worth a sign. */
const signMilliseconds = 400;
/** The server queues a request for up to 10 s and works on it for up to 15 s. */
const patienceMilliseconds = 30_000;
/** The slowest upload that is waited for: 100 kB a second. */
const bytesPerMillisecond = 100;

/** A static site has no server to wait for, and shows its own progress. */
const hasServer = !("static" in document.documentElement.dataset);
let timer = 0;

function notify(form: HTMLFormElement, className: string, role: string, ...content: (string | Node)[]): void {
  form.querySelector(".offline, .waiting")?.remove();
  const notice = Object.assign(document.createElement("p"), { className, role });
  notice.append(...content);
  form.append(notice);
}

/** Marks the form as pending, and after a moment its answer as out of date. More changes do not put that off. */
export function startWait(form: HTMLFormElement): void {
  if (form.hasAttribute("data-pending")) {
    return;
  }
  form.dataset.pending = "";
  timer = setTimeout(() => notify(form, "waiting", "status", "Waiting for the answer…"), signMilliseconds);
}

/** Ends the wait, with the reason where there is no reply. */
export function endWait(form: HTMLFormElement, problem: string): void {
  clearTimeout(timer);
  delete form.dataset.pending;
  form.querySelector(".offline, .waiting")?.remove();
  form.toggleAttribute("data-stale", problem !== "");
  if (problem) {
    const retry = Object.assign(document.createElement("button"), { className: "link", textContent: "Try again" });
    notify(form, "offline", "alert", `${problem} The map is stale; your text is kept. `, retry);
  }
  form.dispatchEvent(new Event("live:settled"));
}

/** Waits until the form has no request on its way. */
export async function settled(form: HTMLFormElement): Promise<void> {
  while (form.hasAttribute("data-pending")) {
    await new Promise((resolve) => form.addEventListener("live:settled", resolve, { once: true }));
  }
}

/** Gives the signal that ends a post which takes too long for its size. */
export function timeLimit(data: FormData): AbortSignal {
  if (!hasServer) {
    return new AbortController().signal;
  }
  let bytes = 0;
  for (const value of data.values()) {
    bytes += typeof value === "string" ? value.length : value.size;
  }
  return AbortSignal.timeout(Math.round(patienceMilliseconds + bytes / bytesPerMillisecond));
}
