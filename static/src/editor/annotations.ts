// What the server says of the text, drawn over it: arguments, their places, hidden reads and errors.

import { type EditorState, type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { Label } from "./label";
import { type CodeLine, firstLineOf, listingMarks } from "./listing";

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
  listing?: CodeLine[];
}

export function isError(message: Message): boolean {
  return message.severity === "error";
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
      const isWholeWord =
        !/[\w$.%]/.test(line.text.charAt(at - 1)) && !/[\w$.]/.test(line.text.charAt(at + name.length));
      if (isWholeWord && line.from + at !== from) {
        marks.push(mark.range(line.from + at, line.from + at + name.length));
      }
    }
  }
  return marks;
}

/** Labels each line that declares one argument, or reads hidden fields. */
function lineLabels(doc: Text, annotations: Annotations, selection: string[]): Range<Decoration>[] {
  const fields = annotations.fields ?? [];
  const byLine = new Map<number, Field[]>();
  for (const field of fields) {
    for (const line of new Set(field.hidden ? field.readOn : [field.line ?? 0])) {
      if (line >= 1 && line <= doc.lines) {
        const found = byLine.get(line) ?? [];
        found.push(field);
        byLine.set(line, found);
      }
    }
  }
  const width = Math.max(
    0,
    ...fields.map(({ hidden, sgprs }) => (hidden || !sgprs ? 0 : Math.max(sgprs.length, "SGPR".length))),
  );
  const place = (offset: string, sgprs: string): Label =>
    new Label("place", width ? `${offset}  ${sgprs.padEnd(width)}` : offset);
  const top = annotations.line ?? 0;
  const next = byLine.get(top + 1);
  const startsList = next?.length === 1 && !next[0]?.hidden;
  const headed = top >= 1 && !byLine.has(top) && startsList;
  const heading = headed
    ? [Decoration.widget({ widget: place("offset", "SGPR"), side: 1 }).range(doc.line(top).to)]
    : [];
  const labels = [...byLine].flatMap(([number, found]) => {
    const [first] = found;
    if (!first || (!first.hidden && found.length > 1)) {
      return [];
    }
    const line = doc.line(number);
    const widget = first.hidden
      ? new Label("reads", `● ${first.hidden}${found.length > 1 ? ` +${found.length - 1}` : ""}`)
      : place(String(first.offset), first.sgprs ?? "");
    const label = Decoration.widget({ widget, side: 1, id: first.id }).range(line.to);
    const on = found.some((field) => selection.includes(field.id));
    return on ? [Decoration.line({ class: "on" }).range(line.from), label] : [label];
  });
  return [...heading, ...labels];
}

function complaints(doc: Text, message: Message): Range<Decoration>[] {
  const { from, to } = locate(doc, message);
  const line = doc.lineAt(from);
  const end = to > from ? to : Math.min(message.column ? from + 1 : line.to, line.to);
  const marks =
    end > from
      ? [Decoration.mark({ message, class: message.severity, attributes: { title: message.message } }).range(from, end)]
      : [];
  if (isError(message)) {
    marks.push(
      Decoration.widget({ message, widget: new Label("complaint", message.message), block: true, side: 2 }).range(
        line.to,
      ),
    );
  }
  return marks;
}

/** Replaces the decorations, for the text as it is now. With keepFields, only the messages are replaced. */
export const annotate = StateEffect.define<{ annotations: Annotations; selection: string[]; keepFields: boolean }>();

export const decorations = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(set, transaction) {
    const doc = transaction.newDoc;
    for (const effect of transaction.effects) {
      if (effect.is(annotate)) {
        const { annotations, selection, keepFields } = effect.value;
        const messages = (annotations.messages ?? []).flatMap((message) => complaints(doc, message));
        if (keepFields) {
          return set.update({ filter: (_from, _to, { spec }) => !spec.message, add: messages, sort: true });
        }
        const fields = annotations.fields ?? [];
        const ranges = [
          ...fields.flatMap((field) => nameMarks(doc, field, selection.includes(field.id))),
          ...lineLabels(doc, annotations, selection),
          ...(annotations.listing ?? []).flatMap((line) => listingMarks(doc, line, selection)),
          ...messages,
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

/** Gives where the machine code first has a field, or else where it is declared, or else first read. */
export function spanOf(annotations: Annotations, id: string | undefined): Span | undefined {
  const line = id && firstLineOf(annotations.listing ?? [], id);
  if (line) {
    return { line };
  }
  const field = annotations.fields?.find((candidate) => candidate.id === id);
  return field?.line ? field : field?.readOn && { line: field.readOn[0] };
}
