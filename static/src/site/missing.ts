// The script of 404.html, which a host shows for a server's kind of link.

import { intoFragment } from "./open-ended";

const link = intoFragment(location.href, JSON.parse(document.currentScript?.dataset.facts ?? ""));
if (link) {
  document.documentElement.hidden = true;
  location.replace(link);
}
