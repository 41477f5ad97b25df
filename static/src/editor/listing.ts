// Machine code, annotated: each load with its arguments, and the registers that hold them where they are used.

import type { Line, Range, Text } from "@codemirror/state";
import { Decoration } from "@codemirror/view";
import { Label } from "./label";

export interface CodeLine {
  line: number;
  role?: "load" | "use" | "copy" | "escape";
  note?: string;
  /** The IDs of the fields in each register, such as "s8". */
  held?: Record<string, string[]>;
  /** The registers that a wrong read fills. */
  wrong?: string[];
  faults?: string[];
}

interface Operand {
  from: number;
  to: number;
  /** "s[8:9]" is "s8" and "s9". */
  registers: string[];
}

const widestOperand = 32;

function operands(line: Line): Operand[] {
  const [instruction = ""] = line.text.split(/;|\/\//, 1);
  return [...instruction.matchAll(/\b([sv])(?:(\d+)\b|\[(\d+)(?::(\d+))?\])/g)].map((match) => {
    const [text, file, single, low, high] = match;
    const first = Number(single ?? low);
    const length = Math.min(Number(high ?? first) - first + 1, widestOperand);
    const from = line.from + match.index;
    return { from, to: from + text.length, registers: Array.from({ length }, (_, i) => `${file}${first + i}`) };
  });
}

function fieldsOn(code: CodeLine): string[] {
  return Object.values(code.held ?? {}).flat();
}

function registerMarks(line: Line, code: CodeLine, selection: string[]): Range<Decoration>[] {
  const isWrong = (register: string): boolean => code.wrong?.includes(register) ?? false;
  const all = operands(line);
  let marked = all.filter(({ registers }) => registers.some((name) => code.held?.[name] || isWrong(name)));
  // The first operand is the destination: what a load fills, and what another instruction may overwrite.
  if (code.role === "load") {
    marked = marked.slice(0, 1);
  } else if (marked.length > 1 && marked[0] === all[0] && /^\s*[sv]_(?!cmp)/.test(line.text)) {
    marked = marked.slice(1);
  }
  return marked.map(({ from, to, registers }) => {
    const ids = registers.flatMap((name) => code.held?.[name] ?? []);
    const chosen = ids.find((id) => selection.includes(id));
    const classes = ["argument", chosen && (code.role === "load" ? "on" : "used"), registers.some(isWrong) && "error"];
    return Decoration.mark({ class: classes.filter(Boolean).join(" "), id: chosen ?? ids[0] }).range(from, to);
  });
}

export function listingMarks(doc: Text, code: CodeLine, selection: string[]): Range<Decoration>[] {
  if (code.line < 1 || code.line > doc.lines) {
    return [];
  }
  const line = doc.line(code.line);
  const ids = fieldsOn(code);
  const chosen = ids.find((id) => selection.includes(id));
  const marks = registerMarks(line, code, selection);
  // A use has a note for the selection that the server last saw.
  if (code.note && (code.role !== "use" || chosen)) {
    const widget = new Label(`note ${code.role}`, code.note);
    marks.push(Decoration.widget({ widget, side: 1, id: chosen ?? ids[0] }).range(line.to));
  }
  if (code.faults || (chosen && code.role === "load")) {
    marks.push(Decoration.line({ class: code.faults ? "fault" : "on" }).range(line.from));
  }
  for (const fault of code.faults ?? []) {
    marks.push(Decoration.widget({ widget: new Label("complaint", fault), block: true, side: 2 }).range(line.to));
  }
  return marks;
}

/** Gives the line that first loads a field or, for a preloaded one, first uses it. */
export function firstLineOf(listing: CodeLine[], id: string): number | undefined {
  const lines = listing.filter((code) => fieldsOn(code).includes(id));
  return (lines.find((code) => code.role === "load") ?? lines[0])?.line;
}
