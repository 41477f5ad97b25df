// What the server says of the text, drawn over it: arguments, their places, hidden reads and errors.

import { type EditorState, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

/** Line and column count from 1; column and length are in characters. */
export interface Span {
  line?: number;
  column?: number;
  length?: number;
}

interface Field extends Span {
  id: string;
  /** The name of a hidden field. */
  hidden?: string;
  offset: number;
  sgprs?: string;
  readOn?: number[];
}

interface Message extends Span {
  severity: string;
  message: string;
}

export interface Annotations {
  kind: string;
  /** Where the kernel on show begins. */
  line?: number;
  fields?: Field[];
  messages?: Message[];
}

/** Labels a line at its right end, or under it. */
class Label extends WidgetType {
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

/** Converts a span to positions, which count UTF-16 units. */
export function locate(doc: Text, span: Span): { from: number; to: number } {
  const line = doc.line(Math.min(Math.max(span.line ?? 1, 1), doc.lines));
  const start = Math.max((span.column ?? 1) - 1, 0);
  const wide = /[\ud800-\udbff]/.test(line.text);
  const position = (characters: number): number =>
    Math.min(line.from + (wide ? [...line.text].slice(0, characters).join("").length : characters), line.to);
  return { from: position(start), to: position(start + (span.length ?? 0)) };
}

function nameMarks(doc: Text, field: Field, on: boolean): Range<Decoration>[] {
  const { from, to } = locate(doc, field);
  if (!field.line || from === to) {
    return [];
  }
  const mark = Decoration.mark({ class: on ? "argument on" : "argument", id: field.id });
  const name = doc.sliceString(from, to);
  const marks = [mark.range(from, to)];
  for (const number of field.readOn ?? []) {
    const line = doc.line(Math.min(number, doc.lines));
    for (let at = line.text.indexOf(name); at >= 0; at = line.text.indexOf(name, at + name.length)) {
      if (
        line.from + at !== from &&
        !/[\w$.%]/.test(line.text.charAt(at - 1)) &&
        !/[\w$.]/.test(line.text.charAt(at + name.length))
      ) {
        marks.push(mark.range(line.from + at, line.from + at + name.length));
      }
    }
  }
  return marks;
}

/** Labels each line that declares one argument, or reads hidden fields. */
function lineLabels(doc: Text, fields: Field[], selection: string[]): Range<Decoration>[] {
  const byLine = new Map<number, Field[]>();
  for (const field of fields) {
    for (const line of new Set(field.hidden ? field.readOn : [field.line ?? 0])) {
      if (line >= 1 && line <= doc.lines && !byLine.get(line)?.push(field)) {
        byLine.set(line, [field]);
      }
    }
  }
  const width = Math.max(0, ...fields.map((field) => (field.hidden ? 0 : (field.sgprs?.length ?? 0))));
  return [...byLine].flatMap(([number, found]) => {
    const [first] = found;
    if (!first || (!first.hidden && found.length > 1)) {
      return [];
    }
    const line = doc.line(number);
    const widget = first.hidden
      ? new Label("reads", `● ${first.hidden}${found.length > 1 ? ` +${found.length - 1}` : ""}`)
      : new Label("place", `${first.offset}${width ? "  " : ""}${(first.sgprs ?? "").padEnd(width)}`);
    const label = Decoration.widget({ widget, side: 1, id: first.id }).range(line.to);
    const on = found.some((field) => selection.includes(field.id));
    return on ? [Decoration.line({ class: "on" }).range(line.from), label] : [label];
  });
}

function complaints(doc: Text, message: Message): Range<Decoration>[] {
  const { from, to } = locate(doc, message);
  const line = doc.lineAt(from);
  const end = to > from ? to : Math.min(message.column ? from + 1 : line.to, line.to);
  const marks =
    end > from
      ? [Decoration.mark({ class: message.severity, attributes: { title: message.message } }).range(from, end)]
      : [];
  if (message.severity === "error") {
    marks.push(
      Decoration.widget({ widget: new Label("complaint", message.message), block: true, side: 2 }).range(line.to),
    );
  }
  return marks;
}

/** Replaces the decorations. The annotations must be those of the text as it is now. */
export const annotate = StateEffect.define<{ annotations: Annotations; selection: string[] }>();

export const decorations = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(set, transaction) {
    const doc = transaction.newDoc;
    for (const effect of transaction.effects) {
      if (effect.is(annotate)) {
        const { annotations, selection } = effect.value;
        const fields = annotations.fields ?? [];
        const ranges = [
          ...fields.flatMap((field) => nameMarks(doc, field, selection.includes(field.id))),
          ...lineLabels(doc, fields, selection),
          ...(annotations.messages ?? []).flatMap((message) => complaints(doc, message)),
        ];
        return Decoration.set(ranges, true);
      }
    }
    return set.map(transaction.changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** Gives the field whose name is at a position, else the one that its line is labelled with. */
export function fieldAt(state: EditorState, position: number): string | undefined {
  const line = state.doc.lineAt(position);
  let named: string | undefined;
  let labelled: string | undefined;
  state.field(decorations).between(line.from, line.to, (from, to, { spec }) => {
    if (spec.widget) {
      labelled ??= spec.id;
    } else if (from <= position && position <= to) {
      named ??= spec.id;
    }
  });
  return named ?? labelled;
}

/** Gives where a field is declared, or else first read. */
export function spanOf(annotations: Annotations, id: string | undefined): Span | undefined {
  const field = annotations.fields?.find((candidate) => candidate.id === id);
  return field?.line ? field : field?.readOn && { line: field.readOn[0] };
}
