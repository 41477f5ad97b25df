// The page that answers a plain form's post may be too large for any link. It waits here for the
// document that shows it, and for a reload or Back, as it would in the browser's cache.

const table = "pages";
const keptMilliseconds = 24 * 60 * 60 * 1000;

function finished<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Opens the pages, whose keys are times, and drops the old ones. */
async function openPages(): Promise<IDBObjectStore> {
  const opening = indexedDB.open("kernmap-posted");
  opening.onupgradeneeded = () => opening.result.createObjectStore(table);
  const pages = (await finished(opening)).transaction(table, "readwrite").objectStore(table);
  pages.delete(IDBKeyRange.upperBound(Date.now() - keptMilliseconds));
  return pages;
}

/** Keeps a page, and gives the query that finds it. */
export async function keepPosted(html: string): Promise<string> {
  const pages = await openPages();
  const key = Date.now() + Math.random();
  pages.add(html, key);
  await new Promise((resolve, reject) => {
    pages.transaction.oncomplete = resolve;
    pages.transaction.onabort = () => reject(pages.transaction.error);
  });
  return `?posted=${key}`;
}

/** Gives the page that this document's address names, or nothing where it names none. */
export async function findPosted(): Promise<string | undefined> {
  const key = Number(new URLSearchParams(location.search).get("posted"));
  if (!key) {
    return undefined;
  }
  const html = await finished<string | undefined>((await openPages()).get(key));
  if (html === undefined) {
    throw new Error("This page was kept for a day, in the browser that made it. Share makes links that last.");
  }
  return html;
}
