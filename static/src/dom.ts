/** Lists the elements under a root that match a selector. */
export function all<E extends Element = HTMLElement>(selector: string, root: ParentNode = document): E[] {
  return [...root.querySelectorAll<E>(selector)];
}

/** Gives the element that an event happened in, or its nearest ancestor, that matches a selector. */
export function within<E extends Element = HTMLElement>(event: Event, selector: string): E | null {
  return event.target instanceof Element ? event.target.closest<E>(selector) : null;
}

/** Reports whether a key press is text being typed, rather than a shortcut. */
export function isTyping(event: KeyboardEvent): boolean {
  return (
    within(event, "input:not([type=checkbox], [type=radio], [type=file]), textarea, select, [data-editor]") !== null
  );
}

export function hasModifier(event: KeyboardEvent): boolean {
  return event.ctrlKey || event.metaKey || event.altKey;
}

/** Gives the row that a click stands for: it was on no control of that row, and selected no text. */
export function clickedRow(event: MouseEvent): HTMLElement | null {
  return within(event, "a, button") || !getSelection()?.isCollapsed ? null : within(event, "tbody tr");
}

/** Hands over the files that are dropped on a zone. The marked element has the class "dropping" while they are above it. */
export function onDrop(zone: HTMLElement, marked: HTMLElement, take: (data: DataTransfer) => void): void {
  const listener = (event: DragEvent): void => {
    const data = event.dataTransfer;
    if (data?.types.includes("Files")) {
      event.preventDefault();
      marked.classList.toggle("dropping", event.type === "dragover");
      if (event.type === "drop") {
        event.stopPropagation();
        take(data);
      }
    }
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    zone.addEventListener(type, listener, true);
  }
}
