// What the page and the engine's worker say to each other.

/** A request. Its route is the path and query that a server would get. */
export interface Asked {
  method: string;
  route: string;
  headers: [string, string][];
  body: Uint8Array<ArrayBuffer>;
}

export interface Answered {
  status: number;
  headers: [string, string][];
  body: Uint8Array<ArrayBuffer>;
}

export type Report = { downloaded: number } | { started: true } | { answered: Answered } | { failed: string };
