import { WidgetType } from "@codemirror/view";

/** Labels a line at its right end, or under it. */
export class Label extends WidgetType {
  constructor(
    private readonly className: string,
    private readonly text: string,
  ) {
    super();
  }

  override eq(other: Label): boolean {
    return other.className === this.className && other.text === this.text;
  }

  toDOM(): HTMLElement {
    const tag = this.className === "complaint" ? "div" : "span";
    return Object.assign(document.createElement(tag), {
      className: this.className,
      textContent: this.text,
      ariaHidden: "true",
    });
  }

  override ignoreEvent(): boolean {
    return false;
  }
}
