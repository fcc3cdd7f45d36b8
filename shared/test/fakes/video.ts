import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { INSTALL_ROOT } from "../../install-root.ts";

interface Outcome {
  stderr?: string;
  exit?: number;
  hangs?: boolean;
}

export interface YtdlpScenario {
  /** What `-J` prints. */
  info?: object;
  /** Each track's file, by its key. */
  captions?: Record<string, string>;
  /** YouTube lists only thumbnails as formats. */
  offersNoVideo?: boolean;
  list?: Outcome;
  download?: Outcome;
  /** A real yt-dlp, to which the download is passed on. */
  real?: string;
}

/** Writes a stand-in for yt-dlp, and returns its path. It notes each call in `calls.jsonl` beside itself. */
export function installYtdlp(folder: string, scenario: YtdlpScenario): string {
  const [path, program] = [join(folder, "yt-dlp"), join(INSTALL_ROOT, "shared/test/fakes/ytdlp-program.cjs")];
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "scenario.json"), JSON.stringify(scenario));
  writeFileSync(path, `#!${process.execPath}\nrequire(${JSON.stringify(program)});\n`, { mode: 0o755 });
  return path;
}

/** Captions in YouTube's json3, from each line's second and words. */
export function json3(lines: readonly (readonly [seconds: number, words: string])[]): string {
  const events = lines.flatMap(([seconds, words]) => [
    { tStartMs: seconds * 1000, dDurationMs: 5000, segs: words.split(/(?= )/).map((utf8) => ({ utf8 })) },
    { tStartMs: seconds * 1000 + 900, aAppend: 1, segs: [{ utf8: "\n" }] },
  ]);
  return JSON.stringify({ wireMagic: "pb3", events: [{ tStartMs: 0, id: 1 }, ...events] });
}

/** An empty shell whose scripts assign these variables, as the pages of YouTube and Bilibili are. */
export function scriptedPage(variables: Record<string, unknown>): string {
  const scripts = Object.entries(variables).map(
    ([name, value]) =>
      `<script nonce="n">${name} = ${JSON.stringify(value).replaceAll("<", "\\u003c")};var after = {};</script>`,
  );
  return `<!DOCTYPE html><html><head><title>Video</title></head><body>${scripts.join("")}<div id="app"></div></body></html>`;
}
