// CodeMirror stands in for a form's text area, and a hidden field posts its text.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { Annotation, Compartment, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder, type ViewUpdate } from "@codemirror/view";
import { all, within } from "../dom";
import { choicesInText, getField, setField } from "../fields";
import { refresh } from "../live";
import { select, selected } from "../selection";
import { type Annotations, annotate, decorations, fieldAt, isError, locate, type Span, spanOf } from "./annotations";
import { colours, language } from "./syntax";
import { theme } from "./theme";

/** Marks a change that came from the form, and so need not go back to it. */
const fromForm = Annotation.define<true>();

class Editor {
  private readonly view: EditorView;
  private readonly field: HTMLInputElement;
  private readonly syntax = new Compartment();
  private annotations: Annotations = { kind: "" };
  /** The annotations' positions hold only until the next edit. */
  private edited = false;
  /** A new text, or another kernel, is scrolled to. */
  private replaced = true;
  /** The line that was typed or clicked on since the last reply. A kernel that begins there is shown. */
  private visited = 0;
  /** The text behind the map on show. It goes with a click, so that a stale map works beside an error. */
  private lastGood = "";
  private typing = false;

  constructor(
    private readonly box: HTMLElement,
    area: HTMLTextAreaElement,
    private readonly form: HTMLFormElement,
    private readonly prefix: string,
  ) {
    // In a shadow root CodeMirror uses constructed style sheets, which the content security policy allows.
    const host = box.appendChild(document.createElement("div"));
    const root = host.attachShadow({ mode: "open" });
    this.view = new EditorView({
      doc: area.value,
      root,
      parent: root,
      extensions: this.extensions(area.ariaLabel ?? ""),
    });
    if (document.activeElement === area) {
      this.view.focus();
    }
    // A text area, even a hidden one, builds a node for every line each time that its value is set.
    const { id, name, value } = area;
    this.field = Object.assign(document.createElement("input"), { type: "hidden", id, name, value });
    area.replaceWith(this.field);
    this.field.addEventListener("set", () => this.take(this.field.value));
    form.addEventListener("live:change", ({ detail: change }) => {
      this.typing = change.typed !== undefined;
    });
    form.addEventListener("live:post", ({ detail: data }) => this.addTo(data));
    form.addEventListener("live:shown", () => this.readReply());
    form.addEventListener("selection:change", () => this.showSelection());
    form.addEventListener("selection:jump", (event) => this.owns(event) && this.jump(this.selectedSpan()));
    form.addEventListener("click", (event) => {
      const link = within(event, "[data-line]");
      if (link && this.owns(event)) {
        this.jump({ line: Number(link.dataset.line), column: Number(link.dataset.column ?? 1) });
      }
    });
    this.readReply();
    if (area.value !== area.defaultValue) {
      refresh(form); // typed before the script arrived
    }
  }

  private extensions(label: string): Extension {
    const leave = (): boolean => {
      this.box.parentElement?.querySelector<HTMLElement>("[type=file]")?.focus();
      return true;
    };
    return [
      lineNumbers(),
      history(),
      keymap.of([{ key: "Escape", run: leave }, ...defaultKeymap, ...historyKeymap]),
      placeholder("Paste LLVM IR, assembly, HIP or OpenCL source, or a kernmap link. Or drop a file."),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of((update) => this.onUpdate(update)),
      this.syntax.of([]),
      colours,
      decorations,
      theme,
    ];
  }

  private addTo(data: FormData): void {
    data.set(`${this.prefix}line`, String(this.visited));
    if (this.prefix === "" && !this.typing && this.lastGood !== this.field.value) {
      data.set("last-source", this.lastGood);
    }
  }

  private hasAnswer(): boolean {
    return this.box.parentElement?.querySelector(".status .failed") === null;
  }

  private owns(event: Event): boolean {
    return (within(event, "[data-scope]")?.dataset.scope ?? "") === this.prefix;
  }

  /** Compare shows whole modules, so only a page with one editor follows the caret. */
  private hasChoices(): boolean {
    return this.prefix === "" && this.form.querySelector("[data-picker] details") !== null;
  }

  private take(text: string): void {
    this.replaced = true;
    const changes = { from: 0, to: this.view.state.doc.length, insert: text };
    this.view.dispatch({ changes, selection: { anchor: 0 }, annotations: fromForm.of(true) });
    this.view.scrollDOM.scrollTop = 0;
  }

  private onUpdate(update: ViewUpdate): void {
    const { state, transactions } = update;
    const { head, empty } = state.selection.main;
    this.edited ||= update.docChanged;
    if (update.docChanged && !transactions.some((transaction) => transaction.annotation(fromForm))) {
      this.onEdit(update);
    } else if (empty && transactions.some((transaction) => transaction.isUserEvent("select"))) {
      const id = fieldAt(state, head);
      if (id) {
        // In the step-through the selection is the step, which must outlast an edit of an earlier argument.
        if (!this.form.querySelector("#stepper")) {
          select(this.form, this.prefix, [id]);
        }
      } else if (transactions.some((transaction) => transaction.isUserEvent("select.pointer")) && this.hasChoices()) {
        this.visited = state.doc.lineAt(head).number;
        refresh(this.form);
      }
    }
    const caret = this.box.parentElement?.querySelector(".caret");
    if (caret && update.selectionSet) {
      const line = state.doc.lineAt(head);
      caret.textContent = `Ln ${line.number}, Col ${head - line.from + 1}`;
    }
  }

  private onEdit(update: ViewUpdate): void {
    const before = update.startState.doc.length;
    const whole = keptLength(update) === 0;
    if (whole) {
      // What was chosen in the old text means nothing in the new one, unless that has a kernel of the same name.
      this.replaced = true;
      const kernel = getField(this.form, "kernel");
      if (kernel && this.hasChoices()) {
        setField(this.form, "former-kernel", kernel);
      }
      // A kind that was chosen for text without an answer was chosen for the text to come.
      for (const name of [...choicesInText, ...(this.hasAnswer() ? ["kind"] : [])]) {
        setField(this.form, this.prefix + name, "");
      }
    }
    this.visited = whole || this.prefix ? 0 : update.state.doc.lineAt(update.state.selection.main.head).number;
    this.field.value = update.state.doc.toString();
    this.box.dispatchEvent(new Event("editor:edit"));
    refresh(this.form, { step: whole && before > 1, typed: update.state.doc.length });
  }

  private readReply(): void {
    const old = this.annotations;
    this.annotations = JSON.parse(document.getElementById(`${this.prefix}status`)?.dataset.annotations ?? "{}");
    [this.edited, this.visited] = [false, 0];
    if (this.hasAnswer()) {
      this.lastGood = this.field.value;
    }
    if (this.annotations.kind && this.annotations.kind !== old.kind) {
      this.view.dispatch({ effects: this.syntax.reconfigure(language(this.annotations.kind)) });
    }
    this.decorate();
    const line = this.annotations.messages?.find(isError)?.line ?? this.annotations.line;
    const movedElsewhere = line !== old.line && !this.view.hasFocus;
    if (line && (this.replaced || movedElsewhere)) {
      // A compiled kernel opens on its loads, and not on its descriptor.
      const firstLoad = this.annotations.listing?.find((code) => code.role === "load");
      this.scrollTo({ line: firstLoad?.line ?? line }, "start");
    }
    this.replaced = false;
  }

  private decorate(): void {
    const { annotations } = this;
    // Text that is being typed is often broken, and its labels should not flicker.
    const keepFields = !this.replaced && (annotations.messages?.some(isError) ?? false);
    this.view.dispatch({
      effects: annotate.of({ annotations, selection: selected(this.form, this.prefix), keepFields }),
    });
  }

  private selectedSpan(): Span | undefined {
    return spanOf(this.annotations, selected(this.form, this.prefix)[0]);
  }

  private showSelection(): void {
    // A caret move selects from inside an update, during which the view takes no other.
    queueMicrotask(() => {
      const span = this.selectedSpan();
      if (!this.edited) {
        this.decorate();
      }
      if (span && !this.view.hasFocus) {
        this.scrollTo(span, "nearest");
      }
    });
  }

  /** Scrolls the editor alone. Asking CodeMirror would scroll the page to it too. */
  private scrollTo(span: Span, where: "start" | "nearest"): void {
    const { view } = this;
    const position = locate(view.state.doc, span).from;
    const align = (tries: number): void =>
      view.requestMeasure({
        read: () => ({
          block: view.lineBlockAt(position),
          top: view.scrollDOM.scrollTop,
          height: view.scrollDOM.clientHeight,
        }),
        write: ({ block, top, height }) => {
          const lead = 3 * view.defaultLineHeight;
          const inView = block.top >= top && block.top + lead <= top + (where === "start" ? height / 2 : height);
          if (!inView && tries > 0) {
            view.scrollDOM.scrollTop = block.top - lead;
            // Heights out of view are estimates until they are drawn.
            requestAnimationFrame(() => position <= view.state.doc.length && align(tries - 1));
          }
        },
      });
    align(4);
  }

  private jump(span: Span | undefined): void {
    if (span) {
      const anchor = locate(this.view.state.doc, span).from;
      this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      this.view.focus();
    }
  }
}

/** Counts the characters of the old text that an update left in place. */
function keptLength(update: ViewUpdate): number {
  let kept = 0;
  update.changes.iterGaps((_from, _to, length) => {
    kept += length;
  });
  return kept;
}

export function startEditors(form: HTMLFormElement): void {
  for (const box of all("[data-editor]")) {
    const area = box.querySelector("textarea");
    if (area) {
      new Editor(box, area, form, box.dataset.editor ?? "");
    }
  }
}
