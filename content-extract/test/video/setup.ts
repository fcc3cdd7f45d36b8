import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { installYtdlp, type YtdlpScenario } from "../../../shared/test/fakes/video.ts";
import { cli, sandbox } from "../../../shared/test/harness.ts";
import { extract } from "../../src/index.ts";

export const VIDEO = "https://www.youtube.com/watch?v=abcDEF12345";

export async function readSaved(name: string, content: string | Buffer, ...argv: string[]) {
  const user = sandbox();
  writeFileSync(join(user.HOME, name), content);
  return (await cli(extract, ["--file", name, ...argv], user)).json;
}

/** A user who has turned on a yt-dlp that plays this scenario. */
export function withYtdlp(scenario: YtdlpScenario, settings = {}) {
  const user = sandbox({ LANG: "en_US.UTF-8", SEARCH_SKILLS_YTDLP: "~/bin/yt-dlp", ...settings });
  installYtdlp(join(user.HOME, "bin"), scenario);
  return {
    user,
    read: async (...argv: string[]) => (await cli(extract, argv, user)).json,
    calls: () =>
      readFileSync(join(user.HOME, "bin/calls.jsonl"), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
  };
}
