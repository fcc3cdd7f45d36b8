// Preloaded into a measured process, which then reports on itself. Node tells a parent nothing about a child's use.
const { existsSync, readFileSync, renameSync, rmSync, writeFileSync } = require("node:fs");

const REPORT = process.env.SPEED_REPORT ?? "";
const POLL_MS = 100;

/** On Linux maxRSS starts at the size of the parent that forked, so the kernel's own mark is read. @returns {number} */
function peakKilobytes() {
  if (process.platform !== "linux") return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1]);
}

/** The converters' use, by process. One that is killed cannot report, so Linux is asked while they run. @type {Map<number, { cpuMs: number, peakKb: number }>} */
const children = new Map();

/** @param {number} pid @returns {void} */
function sampleChild(pid) {
  try {
    const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(" ").slice(13, 15).map(Number);
    const peakKb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
    if (peakKb > 0) children.set(pid, { cpuMs: ((user ?? 0) + (system ?? 0)) * 10, peakKb });
  } catch {
    // It has ended, and its last sample stands.
  }
}

require("node:diagnostics_channel").subscribe("child_process", (message) => {
  const { process: child } = /** @type {{ process: import("node:child_process").ChildProcess }} */ (message);
  const timer = setInterval(() => sampleChild(child.pid ?? 0), 20).unref();
  child.once("exit", () => clearInterval(timer));
});

/** @returns {void} */
function report() {
  const others = [...children.values()];
  const { user, system } = process.cpuUsage();
  const { heapUsed, external, rss } = process.memoryUsage();
  const usage = {
    cpuMs: others.reduce((sum, { cpuMs }) => sum + cpuMs, (user + system) / 1000),
    peakMb: ((peakKilobytes() + Math.max(0, ...others.map(({ peakKb }) => peakKb))) * 1024) / 1e6,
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
