/** Turns a server's kind of link into the static site's. The prefixes are how such routes begin, such as /k/. */
export function intoFragment(address: string, prefixes: string[]): string | undefined {
  const { origin, pathname, hash } = new URL(address);
  const found = new RegExp(`^(.*?)((?:${prefixes.join("|")})[^/]+)/?$`).exec(pathname);
  return found ? `${origin}${found[1]}/#${found[2]}${hash}` : undefined;
}
