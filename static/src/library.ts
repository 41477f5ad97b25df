// The Library page. Its files are posted once; the handlers then hold them, and the form names them by an id.

import { all, clickedRow, hasModifier, isTyping, onDrop } from "./dom";
import { setField } from "./fields";
import { maxBytes } from "./files";
import { refresh } from "./live";

interface Found {
  path: string;
  file: File;
}

const versionControl = /(^|\/)\.(git|hg|svn)(\/|$)/;

/** Lists a dropped file, or all the files under a dropped folder. */
async function filesIn(entry: FileSystemEntry): Promise<Found[]> {
  const path = entry.fullPath.slice(1);
  if (entry.isFile) {
    // A link that leads nowhere is no file.
    return new Promise((resolve) =>
      (entry as FileSystemFileEntry).file(
        (file) => resolve([{ path, file }]),
        () => resolve([]),
      ),
    );
  }
  const [reader, found] = [(entry as FileSystemDirectoryEntry).createReader(), [] as Found[][]];
  while (!versionControl.test(path)) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) {
      break;
    }
    found.push(...(await Promise.all(entries.map(filesIn))));
  }
  return found.flat();
}

async function dropped(data: DataTransfer): Promise<Found[]> {
  const lists = [...data.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry?.isDirectory) {
      return filesIn(entry);
    }
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(lists)).flat();
}

function takeFiles(form: HTMLFormElement): void {
  let unsent: Found[] = [];
  const open = (found: Found[]): void => {
    unsent = found.filter(({ path }) => !versionControl.test(path));
    refresh(form, { step: true });
  };
  for (const chooser of all<HTMLInputElement>("[type=file]", form)) {
    chooser.addEventListener("change", () => {
      open([...(chooser.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
      chooser.value = "";
    });
  }
  onDrop(document.body, form, (data) => void dropped(data).then(open));
  form.addEventListener("live:post", ({ detail: data }) => {
    data.delete("file");
    const joined = new Blob(unsent.map(({ file }) => file));
    if (joined.size > maxBytes) {
      data.set("too-large", "1");
    } else if (unsent.length > 0) {
      data.set("listing", JSON.stringify(unsent.map(({ path, file }) => ({ path, size: file.size }))));
      data.set("file", joined, "files");
    }
  });
  form.addEventListener("live:shown", () => {
    unsent = [];
  });
}

function onKey(event: KeyboardEvent): void {
  const search = document.getElementById("library-search");
  if (hasModifier(event) || (isTyping(event) && event.target !== search)) {
    return;
  }
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search?.focus();
  } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
    const rows = all("#library-rows tbody tr");
    const at = rows.findIndex((row) => row.contains(document.activeElement));
    event.preventDefault();
    rows[at + (event.key === "ArrowDown" ? 1 : -1)]?.querySelector<HTMLElement>(".opens")?.focus();
  }
}

export function startLibrary(form: HTMLFormElement): void {
  if (!form.matches(".library")) {
    return;
  }
  takeFiles(form);
  document.addEventListener("keydown", onKey);
  form.addEventListener("input", () => setField(form, "from", ""));
  form.addEventListener("click", (event) => clickedRow(event)?.querySelector<HTMLElement>(".opens")?.click());
  let shown = document.getElementById("library-rows")?.dataset.query;
  form.addEventListener("live:shown", () => {
    document.getElementById("library-opened")?.click();
    const rows = document.getElementById("library-rows");
    if (rows?.dataset.query !== shown) {
      rows?.scrollTo({ top: 0 });
    }
    shown = rows?.dataset.query;
  });
}
