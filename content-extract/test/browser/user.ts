import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, vi } from "vitest";
import { html } from "../../../shared/test/fakes/server.ts";
import { context, run, sandbox, scratchFolder, start } from "../../../shared/test/harness.ts";
import { findBrowser } from "../../src/browser/find.ts";

export const SENTENCES = [
  "The tide tables of the northern harbour were kept by hand for two centuries, in ledgers that filled a whole room.",
  "Each keeper noted the height of the water at dawn and at dusk, together with the wind and the state of the moon.",
  "When the ledgers were finally compared with the predictions of theory, they differed by less than a hand's width.",
  "The harbour board has since published the whole series, which is the longest of its kind on the eastern coast.",
  "Researchers use it today to tell the slow rise of the sea apart from the sinking of the land beneath the quays.",
];
export const ARTICLE = `<article><h1>Tide tables</h1>${SENTENCES.map((text) => `<p>${text}</p>`).join("")}</article>`;

export function page(body: string, title = "Harbour") {
  return html(`<!doctype html><html><head><title>${title}</title></head><body>${body}</body></html>`);
}

/** A page whose body never ends, so that leaving it aborts its request. */
export function unfinished(body: string) {
  return (_call, response) => void response.writeHead(200, { "content-type": "text/html" }).write(body);
}

/** A user with a real browser, started through a script that records what it was given. */
export async function browserUser(extra: Record<string, string | undefined> = {}) {
  const { path, failure } = findBrowser(await context({ PATH: process.env.PATH, SEARCH_SKILLS_BROWSER: "" }));
  if (failure) throw failure;
  const root = scratchFolder();
  const [home, wrapper] = [join(root, "我的 home"), join(root, "browser.sh")];
  mkdirSync(home);
  const record = `env > '${root}/env'; echo $$ $PPID > '${root}/pids'; echo "$@" > '${root}/args'`;
  writeFileSync(wrapper, `#!/bin/sh\n${record}\nexec '${path}' "$@"\n`, { mode: 0o755 });
  const env = sandbox({ HOME: home, TMPDIR: root, PATH: process.env.PATH, SEARCH_SKILLS_BROWSER: wrapper, ...extra });
  const session = `s${randomBytes(6).toString("hex")}`;
  // Every Chromium process names its profile or crash folder, and the helper names its session.
  const processes = () =>
    execFileSync("ps", ["-eww", "-o", "pid=,args="], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line.includes(root) || line.includes(`browser-session ${session}`));
  const noneLeft = () => vi.waitFor(() => expect(processes()).toEqual([]), { timeout: 30_000, interval: 200 });
  onTestFinished(async () => {
    if (processes().length > 0) await run(["browser", "close", "--session", session], env);
    await noneLeft();
  });
  const slowly = (args: string[]) => ["browser", "--timeout", "150", ...args];
  return {
    env,
    root,
    session,
    processes,
    noneLeft,
    recorded: (what: "env" | "args") => readFileSync(join(root, what), "utf8"),
    /** The last browser that was started, and the process that started it. */
    pids() {
      const [browser, parent] = readFileSync(join(root, "pids"), "utf8").split(" ").map(Number);
      return { browser, parent };
    },
    start: (...args: string[]) => start(slowly(args), env),
    once: (...args: string[]) => run(slowly(args), env),
    step: (...args: string[]) => run(slowly([...args, "--session", session]), env),
  };
}

export function refOf(outline: string[], label: string) {
  const ref = /\[ref=(\w+)\]/.exec(outline.find((line) => line.includes(label)) ?? "")?.[1];
  if (!ref) throw new Error(`No ${label} in:\n${outline.join("\n")}`);
  return ref;
}
