// A static site's link has its path in the fragment, which a server never sees. So the page asks for that path.

function follow(): void {
  if (location.hash.startsWith("#/")) {
    const site = new URL("../..", import.meta.url); // this script is in static/VERSION
    document.body.hidden = true;
    location.replace(site.href + location.hash.slice("#/".length));
  }
}

export function startFragmentLinks(): void {
  if (!("static" in document.documentElement.dataset)) {
    addEventListener("hashchange", follow);
    follow();
  }
}
