// A file is chosen, dropped or pasted, and posted once. The editor then holds its text, or the
// facts of one kernel of a binary. The binary is posted again only to reach its other kernels.
// Several files are a source and its headers. They go with every post, since any option may change what they declare.

import { all, within } from "./dom";
import { choicesInText, setField } from "./fields";
import { refresh } from "./live";

/** The server's limit on an upload, checked here to spare the wait. */
const maxBytes = 128 << 20;

function watch(editor: HTMLElement, form: HTMLFormElement): void {
  const prefix = editor.dataset.editor ?? "";
  const chooser = form.querySelector<HTMLInputElement>(`[name="${prefix}file"]`);
  const picker = `[id="${prefix}picker"]`;
  let held: File[] = [];
  let needed = false;

  const open = (files: File[]): void => {
    if (files.length > 0) {
      [held, needed] = [files, true];
      for (const name of [...choicesInText, "kind", "find", "file-cpu"]) {
        setField(form, prefix + name, "");
      }
      refresh(form, { step: true });
    }
  };
  const release = (): void => {
    [held, needed] = [[], false];
  };

  chooser?.addEventListener("change", () => {
    open([...(chooser.files ?? [])]);
    chooser.value = "";
  });
  const zone = all("[data-editor]").length === 1 ? document.body : editor;
  const carriesFile = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  const take = (event: Event, files: File[]): void => {
    editor.classList.remove("dropping");
    if (files.length > 0) {
      event.preventDefault();
      event.stopPropagation();
      open(files);
    }
  };
  zone.addEventListener("dragover", (event) => {
    if (carriesFile(event)) {
      event.preventDefault();
      editor.classList.add("dropping");
    }
  });
  zone.addEventListener("dragleave", () => editor.classList.remove("dropping"));
  zone.addEventListener("drop", (event) => take(event, [...(event.dataTransfer?.files ?? [])]), true);
  zone.addEventListener(
    "paste",
    // A copy from an office program carries a picture of the text too.
    (event) =>
      take(
        event,
        [...(event.clipboardData?.files ?? [])].filter((file) => !file.type.startsWith("image/")),
      ),
    true,
  );

  for (const type of ["input", "click"]) {
    form.addEventListener(type, (event) => {
      needed ||=
        held.length > 0 && within(event, `${picker} [name]`)?.matches(type === "click" ? "button" : "*") === true;
    });
  }
  editor.addEventListener("editor:edit", release);
  form.addEventListener("live:restored", release);
  form.addEventListener("live:post", ({ detail: data }) => {
    data.delete(`${prefix}file`);
    if (held.reduce((bytes, file) => bytes + file.size, 0) > maxBytes) {
      data.set(`${prefix}too-large`, held[0]?.name ?? "");
    } else if (needed || held.length > 1) {
      for (const file of held) {
        data.append(`${prefix}file`, file);
      }
    } else if (held.length > 0) {
      data.set(`${prefix}held`, "1");
    }
  });
  form.addEventListener("live:shown", () => {
    needed = false;
    if (!form.querySelector(`${picker} .picker-file`)) {
      release();
    }
  });
}

export function startFiles(): void {
  for (const editor of all("[data-editor]")) {
    const form = editor.closest("form");
    if (form) {
      watch(editor, form);
    }
  }
}
