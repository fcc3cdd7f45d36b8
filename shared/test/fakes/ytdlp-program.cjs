// A stand-in for yt-dlp, which plays the scenario in the folder of the script that loads it. See video.ts.
const { spawnSync } = require("node:child_process");
const { appendFileSync, readFileSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { parseArgs } = require("node:util");

const folder = dirname(process.argv[1] ?? "");
const args = process.argv.slice(2);
const {
  info,
  captions = {},
  list = {},
  download = {},
  offersNoVideo,
  real,
} = JSON.parse(readFileSync(join(folder, "scenario.json"), "utf8"));
appendFileSync(join(folder, "calls.jsonl"), `${JSON.stringify({ args, proxy: process.env.https_proxy })}\n`);

const switches = `ignore-config no-update no-playlist no-progress write-subs write-auto-subs skip-download J
  ignore-no-formats-error`;
const texts = `encoding socket-timeout retries extractor-retries use-extractors extractor-args load-info-json sub-langs
  sub-format proxy cookies cookies-from-browser P o`;
const options = Object.fromEntries([
  ...switches.split(/\s+/).map((name) => [name, { type: "boolean" }]),
  ...texts.split(/\s+/).map((name) => [name, { type: "string" }]),
]);
/** @type {Record<string, unknown>} */
const flags = parseArgs({ args, options, allowPositionals: true }).values;

// It selects a video format whatever it was asked for. A real one finds that out by itself.
const lacksFormat = offersNoVideo && !flags["ignore-no-formats-error"] && (flags.J || !real);
const noFormat = { exit: 1, stderr: "ERROR: [youtube] x: Requested format is not available. Use --list-formats\n" };
const { stderr = "", exit = 0, hangs = false } = lacksFormat ? noFormat : flags.J ? list : download;
process.stderr.write(stderr);
process.exitCode = exit;
if (hangs) setInterval(() => {}, 1000);
else if (flags.J) console.log(JSON.stringify(exit ? null : info));
else if (real)
  process.exitCode =
    spawnSync(real, args, { stdio: "inherit", env: { ...process.env, no_proxy: "127.0.0.1" } }).status ?? 1;
else if (exit === 0) {
  const key = String(flags["sub-langs"]);
  const tracks = JSON.parse(readFileSync(String(flags["load-info-json"]), "utf8"))[
    flags["write-subs"] ? "subtitles" : "automatic_captions"
  ];
  // An unknown key exits 0 with no file.
  if (tracks?.[key] && key in captions)
    writeFileSync(join(String(flags.P), `${flags.o}.${key}.${tracks[key][0].ext}`), captions[key]);
}
