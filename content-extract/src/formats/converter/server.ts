import { Worker } from "node:worker_threads";
import { Failure } from "../../../../shared/failure.ts";
import { convertHere } from "../convert.ts";
import { CONVERTER_MEMORY_MB, type TaskOrder, type TaskOutcome, type Tasks } from "./wire.ts";

const TASKS: Tasks = {
  convert: convertHere,
  showPages: async (input, ranges) => (await import("../pictures.ts")).showPages(input, ranges),
  askTables: async (...asked) => (await import("../tables/sql.ts")).askTables(...asked),
  listTables: async (...asked) => (await import("../tables/data-tables.ts")).summariesOf(...asked),
  drawPictures: async (...args) => (await import("../pdf/picture.ts")).drawPictures(...args),
  drawPage: async (pdf, page) => (await import("../pdf/picture.ts")).pagePicture(pdf, page),
};

/** A conversion holds the main thread, so another ends the process when it grows too large or loses its parent. */
const WATCHDOG = `
  const { mostBytes, parent } = require("node:worker_threads").workerData;
  const isOrphan = () => { try { return !process.kill(parent, 0); } catch { return true; } };
  setInterval(() => {
    if (process.memoryUsage.rss() > mostBytes || isOrphan()) process.kill(process.pid, "SIGKILL");
  }, 20);`;

export function serveConversions(self: NodeJS.Process): void {
  const workerData = { mostBytes: CONVERTER_MEMORY_MB * 1e6, parent: self.ppid };
  new Worker(WATCHDOG, { eval: true, workerData, execArgv: [], env: {} }).unref();
  // A terminal signals the whole group. What to do about it is the parent's decision.
  for (const signal of ["SIGINT", "SIGTERM"]) self.on(signal, () => {});
  self.on("message", async ({ name, args }: TaskOrder) => {
    const work: Promise<unknown> = Reflect.apply(TASKS[name], undefined, args);
    const result = await work.then(
      (value) => ({ value }),
      (error: unknown) => (error instanceof Failure ? { failure: error.toJSON() } : { bug: error }),
    );
    self.send?.({ ...result, residentMb: self.memoryUsage.rss() / 1e6 } satisfies TaskOutcome<unknown>);
  });
}
