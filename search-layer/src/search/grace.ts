import { formatSpan } from "../../../shared/deadline.ts";
import { Failure } from "../../../shared/failure.ts";

export interface GraceWatch {
  /** The request waits this long for its service's rate, and its grace starts only afterwards. */
  excuse(waitMs: number): void;
  end(): void;
}

/** Cuts off a source that is still busy some seconds after another one brought results. */
export interface Grace {
  watch(source: string, stop: (reason: Failure) => void): GraceWatch;
  noteResults(source: string): void;
}

export function createGrace(graceMs: number): Grace {
  const firstResultsAt = new Map<string, number>();
  const watchers = new Set<() => void>();
  return {
    noteResults(source) {
      if (firstResultsAt.has(source)) return;
      firstResultsAt.set(source, Date.now());
      for (const reschedule of watchers) reschedule();
    },
    watch(source, stop) {
      let sentAt = Date.now();
      let timer: NodeJS.Timeout | undefined;
      const cutOff = (): void =>
        stop(
          new Failure("timeout", `No answer within ${formatSpan(graceMs)} of another source's results`, {
            hint: `To wait for it, search with --source ${source} alone.`,
          }),
        );
      const reschedule = (): void => {
        clearTimeout(timer);
        const [, rivalAt] = [...firstResultsAt].find(([other]) => other !== source) ?? [];
        if (rivalAt !== undefined) timer = setTimeout(cutOff, Math.max(rivalAt, sentAt) + graceMs - Date.now());
      };
      watchers.add(reschedule);
      reschedule();
      return {
        excuse(waitMs) {
          sentAt = Date.now() + waitMs;
          if (watchers.has(reschedule)) reschedule();
        },
        end() {
          clearTimeout(timer);
          watchers.delete(reschedule);
        },
      };
    },
  };
}
