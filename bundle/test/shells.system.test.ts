// Commands run in a real sh and a real PowerShell. The only programs on PATH are stand-ins that record their arguments.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { shellWords } from "../../shared/cli/shell-words.ts";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { blocksOf } from "../../shared/markdown/blocks.ts";
import { html } from "../../shared/test/fakes/server.ts";
import { fake, run, sandbox, scratchFolder } from "../../shared/test/harness.ts";

const PWSH = process.env.PWSH ?? "pwsh";
const PROGRAMS = "node npm npx tsx git cat unzip claude codex openclaw search-skills mark".split(" ");
const quiet = (home) => ({
  HOME: home,
  POWERSHELL_TELEMETRY_OPTOUT: "1",
  POWERSHELL_UPDATECHECK: "Off",
  LANG: "C.UTF-8",
});

/** For each line, the calls that it made, or the shell's complaint. Each line is parsed by itself. */
function callsIn(shell: "sh" | "pwsh", lines: string[], home: string) {
  const [bin, log] = [join(home, `${shell}-bin`), join(home, `${shell}.log`)];
  mkdirSync(bin);
  for (const name of PROGRAMS) {
    const record = `printf '%s\\0' "\${0##*/}" "$@" END >> "${log}"`;
    writeFileSync(join(bin, name), `#!/bin/sh\n${record}\n`, { mode: 0o755 });
  }
  // A wildcard that a shell expands has something to match.
  for (const name of ["a", "a.md", "a'"]) writeFileSync(join(home, name), "");
  writeFileSync(join(home, "lines.json"), JSON.stringify(lines));
  const options = { cwd: home, env: { ...quiet(home), PATH: process.env.PATH, BIN: bin } };
  if (shell === "sh") {
    const script = 'PATH=$BIN; for line; do (eval "$line") || node failed; mark; done';
    execFileSync("sh", ["-c", script, "sh", ...lines], options);
  } else {
    const script = `$env:PATH = $env:BIN
      foreach ($line in Get-Content lines.json -Raw | ConvertFrom-Json) { try { Invoke-Expression $line } catch { node "$_" }; mark }`;
    execFileSync(PWSH, ["-NoProfile", "-NonInteractive", "-Command", script], options);
  }
  const perLine = readFileSync(log, "utf8").split("mark\0END\0");
  // The two ends of a pipe start in either order.
  return lines.map((line, n) => ({
    line,
    calls: perLine[n]
      .split("\0END\0")
      .filter(Boolean)
      .sort()
      .map((call) => call.split("\0")),
  }));
}

test.each(["sh", "pwsh"] as const)("%s reads back the arguments that we spell", (shell) => {
  const unit = fc.constantFrom(..."a1 '\"$`\\!@,;&|<>(){}[]*?#~%=:.-/\n\t‘’“”–中😀", "--", "--a", "0x", "kb", "$null");
  const awkward = [
    "it's",
    "it's $5",
    '"it\'s"',
    "a*'$",
    "",
    "1.10",
    "007",
    "3,10-12",
    "@scope/a",
    "-a.b",
    "~/a",
    "C:\\a b\\",
  ];
  const lists = [
    ...awkward.map((word) => [word, `--query=${word}`]),
    ...fc.sample(fc.array(fc.string({ unit, maxLength: 6 }), { maxLength: 5 }), { seed: 1, numRuns: 300 }),
  ].map((words) => ["node", ...words]);
  const lines = lists.map(shellWords);
  expect(callsIn(shell, lines, scratchFolder())).toEqual(lines.map((line, n) => ({ line, calls: [lists[n]] })));
});

test("each command of the user docs, the skills and the help means the same in both", () => {
  const pages = execFileSync("git", ["ls-files", "README.md", "docs", "*/SKILL.md", "*/references"], {
    cwd: INSTALL_ROOT,
    encoding: "utf8",
  });
  const lines = pages
    .split("\n")
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) => {
      const text = readFileSync(join(INSTALL_ROOT, page), "utf8");
      const scripts = blocksOf(text).flatMap((block) =>
        block.kind === "code" && block.language === "sh" ? [text.slice(block.body.start, block.body.end)] : [],
      );
      return scripts.flatMap((script) => script.split("\n")).map((line) => line.trim().replace(/^\$ /, ""));
    })
    .filter((line) => line && !/^(?:#|cd \S+$)|\[flags\]$/.test(line));
  expect(lines.length).toBeGreaterThan(100);
  const home = scratchFolder();
  const [sh, pwsh] = [callsIn("sh", lines, home), callsIn("pwsh", lines, home)];
  expect(
    sh
      .filter(({ calls }, n) => calls.length === 0 || JSON.stringify(calls) !== JSON.stringify(pwsh[n].calls))
      .map(({ line }) => line),
  ).toEqual([]);
});

test("a printed continuation runs in PowerShell", async () => {
  const title = 'The kiln\'s $5 "glaze", fired';
  const text = Array.from(
    { length: 40 },
    (_, n) => `<p>Step ${n}: soak the kiln for an hour, then let it cool.</p>`,
  ).join("");
  const site = await fake({
    "*": html(`<title>Manual</title><article><h2>${title}</h2>${text}<h2>Care</h2>${text}</article>`),
  });
  const env = sandbox();
  const first = await run(["extract", site.url, "--section", title, "--budget", "1500", "--format", "markdown"], env);
  const [command] = /node \S+run\.mjs [^`\n]*/.exec(first.stdout);
  const options = { env: { ...env, ...quiet(env.HOME), PATH: process.env.PATH }, encoding: "utf8" } as const;
  writeFileSync(join(env.HOME, "next.ps1"), command);
  const rest = execFileSync(PWSH, ["-NoProfile", "-File", join(env.HOME, "next.ps1")], options);
  expect([command, rest]).toEqual([expect.stringContaining("glaze"), expect.stringMatching(/Step \d\d/)]);
  expect(rest).not.toContain("Step 0:");
});
