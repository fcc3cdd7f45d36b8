import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import ipaddr from "ipaddr.js";
import type { SettingValue } from "../../shared/config/layers.ts";
import { booleanOf, listOf, positiveNumberOf } from "../../shared/config/values.ts";
import type { Context } from "../../shared/context.ts";
import { Failure } from "../../shared/failure.ts";
import { isAddress } from "../../shared/net/address.ts";
import { inline } from "../../shared/output/markdown.ts";
import { expandHome } from "../../shared/state/folders.cjs";
import { bareDomain } from "../../shared/text/canonical-url.ts";
import { zhipuEngine } from "../../shared/vendors/zhipu.ts";
import type { SettableName } from "./names.ts";

/** Throws a `config` Failure for a value that the command which reads it would refuse or ignore. */
type Check = (found: SettingValue, ctx: Context) => void | Promise<void>;

const HOST_AND_PORT = /^(?:https?:\/\/)?(?:\[[\da-f:.]+\]|(?:\*\.)?[^\s:/*]+)(?::\d+)?\/?$/i;

function checkItems(origin: string, items: readonly string[], what: string, valid: (item: string) => boolean): void {
  const wrong = items.find((item) => !valid(item));
  if (wrong !== undefined) throw new Failure("config", `${origin} holds "${inline(wrong, 40)}", which is no ${what}`);
}

function checkModel({ value, origin }: SettingValue): void {
  if (/[\r\n]/.test(value)) throw new Failure("config", `${origin} must be one model's name, on one line`);
}

const CHECKS: Record<string, Check> = {
  allowHosts: ({ value, origin }) =>
    checkItems(
      origin,
      listOf(value),
      "host, address or range",
      (item) => item === "*" || isAddress(item) || ipaddr.isValidCIDR(item) || HOST_AND_PORT.test(item),
    ),
  blockDomains({ value, origin }) {
    const domains = listOf(value).flatMap((item) => item.split(/\s+/));
    checkItems(origin, domains, "domain", (domain) => bareDomain(domain) !== "");
  },
  authorityFile({ value, origin }, { config, env }) {
    const path = resolve(dirname(config.credentialsPath), expandHome(value, env));
    if (!existsSync(path)) throw new Failure("config", `${origin} names ${path}, which does not exist`);
  },
  async browser(found, { config, env }) {
    const { findBrowser } = await import("../../content-extract/src/index.ts");
    const { failure } = findBrowser({ config: { ...config, setting: () => found }, env });
    if (failure?.kind === "config") throw failure;
  },
  async "grok.api"(found) {
    (await import("../../shared/vendors/xai/grok.ts")).chosenRoute(found);
  },
  "zhipu.engine": (found) => void zhipuEngine(found),
  "grok.model": checkModel,
  "xai.model": checkModel,
};

/** Options are parsed only when a command needs them. This finds a bad one early, for `config set` and `doctor`. */
export async function checkValue(ctx: Context, { name, kind }: SettableName, found: SettingValue): Promise<void> {
  if (kind === "number") positiveNumberOf(found);
  if (kind === "boolean") booleanOf(found);
  await CHECKS[name]?.(found, ctx);
}
