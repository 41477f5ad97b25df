/** Several sites may share an origin, and so its caches. */
export function cacheName(root: string, release: string): string {
  return `kernmap ${root} ${release}`;
}
