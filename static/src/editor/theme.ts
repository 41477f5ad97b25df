import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";

export const theme: Extension = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--editor-size, 12px)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.583" },
  ".cm-content": { padding: "8px 0", caretColor: "var(--ink)" },
  // A note that does not fit beside its line must not float down beside the next one.
  ".cm-line": { display: "flow-root", padding: "0 14px 0 6px" },
  ".cm-gutters": { border: "none", background: "none", color: "var(--muted)", fontSize: "0.92em" },
  ".cm-lineNumbers .cm-gutterElement": { lineHeight: "1.72", minWidth: "36px", padding: "0 6px 0 8px" },
  ".cm-placeholder": { color: "var(--muted)", fontFamily: "var(--sans)", fontSize: "13px" },

  ".argument, .argument *": { color: "var(--explicit)", fontWeight: "600" },
  ".argument.on": { margin: "0 -1px", padding: "1px", borderRadius: "3px", background: "var(--selected)" },
  ".argument.on, .argument.on *": { color: "var(--on-selected)" },
  ".cm-line.on": { background: "var(--explicit-fill)", boxShadow: "inset 3px 0 var(--selected)" },

  ".place, .reads": { float: "right", marginLeft: "12px", fontSize: "0.92em", userSelect: "none", whiteSpace: "pre" },
  ".place": { color: "var(--muted)" },
  ".reads": { color: "var(--hidden)", fontWeight: "500" },
  ".on > .place": { color: "var(--explicit)", fontWeight: "700" },

  ".argument.used": {
    borderRadius: "3px",
    background: "var(--explicit-fill)",
    outline: "1px solid var(--explicit-edge)",
  },
  ".cm-line.fault": { background: "var(--error-fill)", boxShadow: "inset 3px 0 var(--error)" },
  ".note": { float: "right", marginLeft: "12px", color: "var(--muted)", fontSize: "0.92em", userSelect: "none" },
  ".note.load": { color: "var(--explicit)", fontWeight: "600" },
  ".note.load::before": { content: '"● "' },
  ".note.escape": { color: "var(--hidden)", fontWeight: "600" },
  ".fault > .note": { color: "var(--error)" },

  ".error, .warning": { textDecoration: "underline wavy var(--error)", textUnderlineOffset: "3px" },
  ".warning": { textDecorationColor: "var(--hidden-edge)" },
  ".complaint": {
    padding: "3px 14px 3px 8px",
    borderLeft: "3px solid var(--error)",
    background: "var(--error-fill)",
    color: "var(--error)",
    font: "12px/17px var(--sans)",
    whiteSpace: "normal",
  },
});
