// A file is chosen, dropped or pasted, and posted once. The editor then holds its text, or the
// facts of one kernel of a binary. The binary is posted again only to reach its other kernels.
// Several files are a source and its headers. They go with every post, since any option may change what they declare.

import { all, onDrop, within } from "./dom";
import { getField, setField } from "./fields";
import { refresh } from "./live";

/** The server's limit on an upload, checked here to spare the wait. */
export const maxBytes = 128 << 20;

const opened = new Map<string, File[]>();

function watch(editor: HTMLElement, form: HTMLFormElement): void {
  const prefix = editor.dataset.editor ?? "";
  const chooser = form.querySelector<HTMLInputElement>(`[name="${prefix}file"]`);
  const picker = `[id="${prefix}picker"]`;
  /** The id of the files that are being opened. Once they have opened, the field file-id holds it, so Back finds them again. */
  let opening = "";
  let needed = false;

  const open = (files: File[]): void => {
    if (files.length > 0) {
      opening = `${performance.timeOrigin}-${opened.size}`;
      opened.set(opening, files);
      refresh(form, { step: true });
    }
  };

  chooser?.addEventListener("change", () => {
    open([...(chooser.files ?? [])]);
    chooser.value = "";
  });
  const zone = all("[data-editor]").length === 1 ? document.body : editor;
  onDrop(zone, editor, (data) => open([...data.files]));
  const onPaste = (event: ClipboardEvent): void => {
    // A copy from an office program carries a picture of the text too.
    const files = [...(event.clipboardData?.files ?? [])].filter((file) => !file.type.startsWith("image/"));
    if (files.length > 0) {
      event.preventDefault();
      event.stopPropagation();
      open(files);
    }
  };
  zone.addEventListener("paste", onPaste, true);

  for (const type of ["input", "click"]) {
    form.addEventListener(type, (event) => {
      needed ||= within(event, `${picker} [name]`)?.matches(type === "click" ? "button" : "*") === true;
    });
  }
  editor.addEventListener("editor:edit", () => {
    opening = "";
    setField(form, `${prefix}file-id`, "");
  });
  form.addEventListener("live:restored", () => {
    [opening, needed] = ["", true];
  });
  form.addEventListener("live:post", ({ detail: data }) => {
    data.delete(`${prefix}file`);
    // A lesson has no picker, and so no more use for its files.
    const held = form.querySelector(picker) ? getField(form, `${prefix}file-id`) : "";
    const files = opened.get(opening || held) ?? [];
    if (opening) {
      data.set(`${prefix}new-file`, opening);
    }
    if (files.length === 0) {
      data.delete(`${prefix}file-id`);
    } else if (files.reduce((bytes, file) => bytes + file.size, 0) > maxBytes) {
      data.set(`${prefix}too-large`, files[0]?.name ?? "");
    } else if (opening || needed || files.length > 1) {
      for (const file of files) {
        data.append(`${prefix}file`, file);
      }
    } else {
      data.set(`${prefix}held`, "1");
    }
  });
  form.addEventListener("live:shown", () => {
    [opening, needed] = ["", false];
  });
}

export function startFiles(form: HTMLFormElement): void {
  for (const editor of all("[data-editor]")) {
    watch(editor, form);
  }
}
