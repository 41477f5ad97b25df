// Colouring only: the server reads the text. Types and attributes recede, so that names stand out.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

interface Syntax {
  lineComment: RegExp;
  /** Tried in order at each position. */
  tokens: [RegExp, string | null][];
}

const text: [RegExp, string] = [/^"[^"]*"?/, "string"];
const number: [RegExp, string] = [/^-?(0x[\da-f]+|\d[\d.]*)\b/i, "number"];

const ir: Syntax = {
  lineComment: /^;.*/,
  tokens: [
    [/^@("[^"]*"|[-\w$.]+)/, "labelName"],
    [/^%("[^"]*"|[-\w$.]+)/, null],
    [/^[#!][-\w$.]+/, "meta"],
    [/^(i\d+|ptr|void|half|bfloat|float|double|x|addrspace\(\d+\)|align \d+)(?![\w.])/, "typeName"],
    [
      /^(noundef|noalias|nocapture|readonly|writeonly|readnone|inbounds|nuw|nsw|tail|protected|dso_local)\b/,
      "typeName",
    ],
    [/^(define|declare|amdgpu_kernel|inreg|byref|attributes)\b/, "keyword"],
    text,
    number,
  ],
};

const assembly: Syntax = {
  lineComment: /^(;|\/\/|#).*/,
  tokens: [[/^\.[\w.]+/, "typeName"], [/^[\w$.]+:(?!\w*\])/, "labelName"], text, number],
};

const source: Syntax = {
  lineComment: /^\/\/.*/,
  tokens: [
    [/^#\s*\w+/, "meta"],
    [/^(__global__|__kernel|kernel|struct|union|class|enum|typedef|using|template|namespace)\b/, "keyword"],
    [/^(void|bool|const|unsigned|signed|u?int\d+_t|size_t|(__)?(global|local|constant|restrict)(__)?)\b/, "typeName"],
    [/^(u?(char|short|int|long)|half|float|double)\d*\b/, "typeName"],
    text,
    number,
  ],
};

function token(syntax: Syntax, stream: StringStream, state: { inComment: boolean }): string | null {
  if (state.inComment || (syntax !== ir && stream.match("/*"))) {
    state.inComment = !stream.match(/^.*?\*\//);
    if (state.inComment) {
      stream.skipToEnd();
    }
    return "comment";
  }
  if (stream.eatSpace()) {
    return null;
  }
  if (stream.match(syntax.lineComment)) {
    return "comment";
  }
  const found = syntax.tokens.find(([pattern]) => stream.match(pattern));
  if (!found && !stream.eatWhile(/\w/)) {
    stream.next();
  }
  return found?.[1] ?? null;
}

/** Gives the colouring for a kind of input, as the engine names it. */
export function language(kind: string): Extension {
  const syntax =
    { asm: assembly, object: assembly, disassembly: assembly, hip: source, opencl: source, host: source }[kind] ?? ir;
  return StreamLanguage.define({
    startState: () => ({ inComment: false }),
    token: (stream, state) => token(syntax, stream, state),
  });
}

export const colours: Extension = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.typeName, tags.meta], color: "var(--muted)" },
    { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
    { tag: [tags.keyword, tags.labelName], fontWeight: "600" },
    { tag: [tags.number, tags.string], color: "var(--hidden)" },
  ]),
);
