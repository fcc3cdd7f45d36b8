import { dirname, resolve } from "node:path";
import type { Config } from "../../../shared/config/config.ts";
import { readSettingsFile, type SettingValue } from "../../../shared/config/layers.ts";
import { listOf } from "../../../shared/config/values.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { expandHome } from "../../../shared/state/folders.cjs";
import { bareDomain } from "../../../shared/text/canonical-url.ts";
import { parseSavedJson } from "../../../shared/text/saved-json.ts";
import { AuthorityTable, type RankingTables } from "../rank/merge.ts";

async function readAuthority(ctx: Context, { value, origin }: SettingValue): Promise<AuthorityTable> {
  // Beside search.json, never in the working directory, which is somebody else's repository.
  const path = resolve(dirname(ctx.config.credentialsPath), expandHome(value, ctx.env));
  const text = readSettingsFile(path);
  if (text === undefined) throw new Failure("config", `${origin} names ${path}, which does not exist`);
  const parsed = AuthorityTable.safeParse(await parseSavedJson(text, path, "config"));
  if (parsed.success && Object.keys(parsed.data).length > 0) return parsed.data;
  const place = parsed.error?.issues[0]?.path.join(".");
  throw new Failure("config", `${path} is not an authority table${place ? `: see ${place}` : ""}`, {
    hint: 'Write {"tier1": {"domains": ["example.com"]}}, with scores from 0 to 1, as in references/authority-domains.json.',
  });
}

function readBlockList(config: Config): string[] {
  const found = config.setting("blockDomains");
  const domains = listOf(found?.value ?? "").flatMap((item) => item.split(/\s+/));
  const wrong = domains.find((domain) => bareDomain(domain) === "");
  if (wrong !== undefined)
    throw new Failure("config", `${found?.origin} holds "${inline(wrong, 40)}", which is no domain`);
  return domains;
}

/** What the user adds to the built-in authority table and block list. */
export async function userTables(ctx: Context): Promise<RankingTables> {
  const file = ctx.config.setting("authorityFile");
  return { authority: file && (await readAuthority(ctx, file)), blockList: readBlockList(ctx.config) };
}
