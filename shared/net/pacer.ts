import type { Rate } from "../config/services.ts";

export interface Pacer {
  /** Books the lane's next free turn and returns the wait for it. A turn further off than `maxWaitMs` is not booked. */
  reserve(lane: string, rate: Rate, maxWaitMs: number): number;
}

const IDLE_LANE_MS = 120_000;

export function createPacer(): Pacer {
  const lanes = new Map<string, number[]>();
  return {
    reserve(lane, { requests, perMs }, maxWaitMs) {
      // Not the date, which can be set back.
      const now = process.uptime() * 1000;
      for (const [name, turns] of lanes) if ((turns.at(-1) ?? 0) < now - IDLE_LANE_MS) lanes.delete(name);
      const turns = (lanes.get(lane) ?? []).slice(-requests);
      // A tenth more than the window, since requests do not arrive as evenly as they leave.
      const turn = turns.length < requests ? now : Math.max(now, (turns[0] ?? 0) + perMs * 1.1);
      if (turn - now <= maxWaitMs) lanes.set(lane, [...turns, turn]);
      return Math.ceil(turn - now);
    },
  };
}
