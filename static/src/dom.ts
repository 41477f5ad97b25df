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
