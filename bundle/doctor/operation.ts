import * as z from "zod/mini";
import { attempt } from "../../shared/attempt.ts";
import { flag, integer } from "../../shared/cli/flags.ts";
import { shellWords } from "../../shared/cli/shell-words.ts";
import { statsOf } from "../../shared/config/layers.ts";
import type { Context } from "../../shared/context.ts";
import { Failure } from "../../shared/failure.ts";
import { hostOf, isLoopback } from "../../shared/net/address.ts";
import { defineOperation } from "../../shared/operation.ts";
import type { View } from "../../shared/output/view.ts";
import { VERSION } from "../../shared/version.ts";
import { checkValue } from "../config/check.ts";
import { currentValue, maskLogin } from "../config/current.ts";
import { ENTRIES, type SettableName } from "../config/names.ts";
import { reportOnCodex } from "./codex.ts";
import { fitReport } from "./fit.ts";
import { reportOnHosts } from "./hosts.ts";
import { DoctorReport, renderReport } from "./report.ts";
import { reportOnServices } from "./services.ts";

/** Clash and its forks, v2rayN, v2rayA, Shadowsocks, Surge, sing-box and Privoxy. */
const USUAL_PROXY_PORTS = [7890, 7897, 7891, 10808, 10809, 20171, 1080, 1087, 6152, 2080, 8118];

const Input = z.strictObject({
  live: flag(z._default(z.boolean(), false), "Call each configured service once; about 0.01 USD each, 0.25 for X"),
  find_proxy: flag(z._default(z.boolean(), false), "Look for a proxy on this machine, and suggest it"),
  proxy_ports: flag(
    z._default(z.array(integer(1, 65_535)).check(z.maxLength(20)), USUAL_PROXY_PORTS),
    "Where --find-proxy looks",
    {
      list: "comma",
    },
  ),
});

function machineProblems({ config, store }: Context): DoctorReport["problems"] {
  const mode = statsOf(config.credentialsPath)?.mode ?? 0;
  const exposed = process.platform !== "win32" && (mode & 0o077) !== 0;
  return [
    ...config.faults.map(({ message, hint }) => ({ message, fix: hint })),
    ...[...new Set(config.warnings)].map((message) => ({ message, fix: "Correct it, or remove it." })),
    ...(exposed
      ? [
          {
            message: "Other users can read your keys",
            fix: `Run \`${shellWords(["chmod", "600", config.credentialsPath])}\`.`,
          },
        ]
      : []),
    ...(store.folder() === config.stateFolder
      ? []
      : [{ message: `${config.stateFolder} cannot be written`, fix: "Set SEARCH_SKILLS_HOME to a folder that can." }]),
  ];
}

/** Offline mode is a choice, and a fault only when it leaves no source to ask. */
async function offlineProblems(
  { config }: Context,
  services: DoctorReport["services"],
): Promise<DoctorReport["problems"]> {
  if (!config.offline) return [];
  const { SOURCES } = await import("../../search-layer/src/index.ts");
  const isUnusable = (id: string): boolean =>
    services.some((service) => service.id === id && ["off", "broken"].includes(service.status));
  const urls = SOURCES.flatMap(({ service }) => (service && !isUnusable(service) ? config.service(service).url : []));
  if (urls.some((url) => URL.canParse(url) && isLoopback(hostOf(new URL(url))))) return [];
  const origin = config.setting("offline")?.origin;
  return [
    {
      message: "Offline mode stops every search, and every page that is not on this machine",
      fix: `To reach the internet, remove ${origin}.`,
    },
  ];
}

async function badValues(ctx: Context, entries: readonly SettableName[]): Promise<DoctorReport["problems"]> {
  const problems: DoctorReport["problems"] = [];
  for (const entry of entries) {
    const found = currentValue(ctx.config, entry);
    const { failure } = await attempt(async () => found && checkValue(ctx, entry, found));
    if (failure && !ctx.config.faults.some(({ message }) => message === failure.message))
      problems.push({ message: failure.message, fix: "Correct it, or remove it." });
  }
  return problems;
}

async function run(input: z.output<typeof Input>, ctx: Context, view: View<DoctorReport>): Promise<DoctorReport> {
  const { config } = ctx;
  const services = reportOnServices(ctx);
  const broken = services.filter(({ status }) => status === "broken");
  const { findBrowser, reportOnOcr } = await import("../../content-extract/src/index.ts");
  const [hosts, codex, offline, browser, live, found_proxies] = await Promise.all([
    reportOnHosts(ctx),
    reportOnCodex(ctx),
    offlineProblems(ctx, services),
    findBrowser(ctx),
    input.live ? import("./live.ts").then(({ checkLive }) => checkLive(ctx, services)) : undefined,
    input.find_proxy
      ? import("./find-proxy.ts").then(({ findProxies }) => findProxies(ctx, input.proxy_ports))
      : undefined,
  ]);
  const failedLive = (live ?? []).flatMap(({ service, failure }) =>
    failure ? [{ message: `${service}: ${failure.message}`, fix: failure.hint }] : [],
  );
  // What a service says now replaces what was remembered of it.
  const unchecked = services.filter(({ id }) => !live?.some(({ service, failure }) => service === id && failure));
  const noted = [...unchecked, ...hosts].flatMap((report) =>
    report.note && report.fix
      ? [{ message: `${"id" in report ? report.id : report.host}: ${report.note}`, fix: report.fix }]
      : [],
  );
  const readable = ENTRIES.filter(({ service }) => !broken.some(({ id }) => id === service));
  const invalid = await badValues(ctx, readable);
  const settings = readable.flatMap((entry) => {
    const found = currentValue(config, entry);
    return found ? [{ name: entry.name, ...found }] : [];
  });
  const proxy = config.proxy.https;
  const hint = "See the fixes listed under problems.";
  const unreadable =
    config.faults.length + broken.length + invalid.length > 0 &&
    new Failure("config", "Some settings cannot be read", { hint });
  const unreachable =
    failedLive.length > 0 &&
    new Failure("unavailable", `${failedLive.length} of ${live?.length} live checks failed`, { hint });
  const report: DoctorReport = {
    version: VERSION,
    problems: [...machineProblems(ctx), ...invalid, ...failedLive, ...noted, ...codex.problems, ...offline],
    live,
    found_proxies,
    services,
    settings,
    proxy: proxy ? { url: maskLogin(proxy.url.href), origin: proxy.origin } : null,
    browser: browser.failure ? { path: null, fix: browser.failure.hint } : { path: browser.path },
    ocr: await reportOnOcr(ctx),
    state_folder: ctx.store.folder() ?? null,
    credentials_file: config.credentialsPath,
    hosts,
    codex_loses: codex.codex_loses,
    failure: (unreadable || unreachable || undefined)?.toJSON(),
  };
  return fitReport(report, view);
}

export const doctor = defineOperation({
  name: "doctor",
  summary: "Show what is set up, what is not, and how to mend it",
  effect: "read",
  mendsConfig: true,
  positionals: [],
  examples: ["", "--live", "--find-proxy"],
  input: Input,
  output: DoctorReport,
  run,
  render: renderReport,
});
