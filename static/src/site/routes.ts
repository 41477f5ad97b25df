// A route is a path of the server's, such as /k/TOKEN. Here it lies in the fragment, or names a page that was rendered ahead.

/** What the site's builder says in each page. */
interface Facts {
  /** The site's folder, relative to this page. */
  root: string;
  engine: string;
  engineBytes: number;
  /** The routes that were rendered ahead, each with its folder. */
  pages: Record<string, string>;
}

export const facts: Facts = JSON.parse(document.currentScript?.dataset.facts ?? "");
export const root = new URL(facts.root, location.href).href;

export function hasRoute(address: { hash: string }): boolean {
  return address.hash.startsWith("#/");
}

/** Gives the route that an address of this site stands for, and the place in that page. */
export function parse(address: string): { route: string; anchor: string } {
  const url = new URL(address, location.href);
  if (hasRoute(url)) {
    const [route = "", anchor = ""] = url.hash.slice(1).split("#");
    return { route, anchor };
  }
  const path = (url.origin + url.pathname).slice(root.length).replace(/\/?(index\.html)?$/, "");
  return { route: `/${path}${url.search}`, anchor: url.hash.slice(1) };
}

/** Gives the address of the page that was rendered ahead for an address, if there is one. */
export function renderedAhead(address: string): string | undefined {
  const { route, anchor } = parse(address);
  const folder = facts.pages[route];
  return folder === undefined ? undefined : root + folder + (anchor && `#${anchor}`);
}

/** A change of fragment alone would keep the old document. This query makes the browser load a new one. */
export const freshQuery = "?open";

/** Gives what to navigate to, to open an address in a new document. */
export function destination(address: string): string {
  return renderedAhead(address) ?? root + freshQuery + new URL(address, location.href).hash;
}
