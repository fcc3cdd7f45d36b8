// Preloaded into a measured process, which then reports on itself. Node tells a parent nothing about a child's use.
const { existsSync, readFileSync, renameSync, rmSync, writeFileSync } = require("node:fs");

// A command that starts a converter has a report for each process.
const REPORT = (process.env.SPEED_REPORT ?? "").replace(/PID(?=\.json$)/, `${process.pid}`);
const POLL_MS = 100;

/** On Linux maxRSS starts at the size of the parent that forked, so the kernel's own mark is read. @returns {number} */
function peakKilobytes() {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1]);
}

/** @returns {void} */
function report() {
  const { user, system } = process.cpuUsage();
  const { heapUsed, external, rss } = process.memoryUsage();
  const usage = {
    cpuMs: (user + system) / 1000,
    peakMb: (peakKilobytes() * 1024) / 1e6,
    residentMb: rss / 1e6,
    liveMb: (heapUsed + external) / 1e6,
  };
  writeFileSync(`${REPORT}.tmp`, JSON.stringify(usage));
  renameSync(`${REPORT}.tmp`, REPORT);
}

process.once("exit", report);

// A server started with --expose-gc also reports when asked. A file asks, since Windows has no signals.
if (globalThis.gc) {
  setInterval(() => {
    if (!existsSync(`${REPORT}.wanted`)) return;
    rmSync(`${REPORT}.wanted`);
    // Buffers and weakly held objects are freed only after the collection that finds them.
    globalThis.gc?.();
    setTimeout(() => {
      globalThis.gc?.();
      report();
    }, POLL_MS);
  }, POLL_MS).unref();
}
