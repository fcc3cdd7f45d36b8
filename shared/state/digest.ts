import { createHash } from "node:crypto";

/** 24 hex digits that name a key or some content, safe in any path or command. */
export function digest(data: string | Uint8Array): string {
  return createHash("sha256").update(data).digest("hex").slice(0, 24);
}
