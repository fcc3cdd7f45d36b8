import type { RequestId } from "@modelcontextprotocol/server";

/** A cancellation comes on a connection of its own, and can overtake its call. */
const EARLY_MS = 10_000;
const MOST_EARLY = 1000;

/** Over HTTP each message meets a server of its own, and every client counts its calls from the same number. */
export interface Cancellations {
  /** Returns the function that stops watching. */
  watch(session: string, id: RequestId, end: () => void): () => void;
  cancel(session: string, id: RequestId): void;
}

export function createCancellations(): Cancellations {
  const running = new Map<string, () => void>();
  const early = new Set<string>();
  return {
    watch(session, id, end) {
      const key = JSON.stringify([session, id]);
      if (early.delete(key)) end();
      else running.set(key, end);
      return () => void running.delete(key);
    },
    cancel(session, id) {
      const key = JSON.stringify([session, id]);
      const end = running.get(key);
      if (end) return end();
      if (early.size >= MOST_EARLY || key.length > 200) return;
      early.add(key);
      setTimeout(() => early.delete(key), EARLY_MS).unref();
    },
  };
}
