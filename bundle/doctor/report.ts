import * as z from "zod/mini";
import { attemptFields } from "../../shared/attempt.ts";
import { FailureInfo } from "../../shared/failure.ts";
import { inline, lines, paragraphs, renderFailure } from "../../shared/output/markdown.ts";
import { LostVariable } from "../install/codex-env.ts";
import { HostReport } from "./hosts.ts";
import { ServiceReport } from "./services.ts";

export const LiveCheck = z.object({
  service: z.string(),
  key: z.optional(z.string()),
  ...attemptFields,
  note: z.optional(z.string()),
});
export type LiveCheck = z.infer<typeof LiveCheck>;

export const LISTS = ["problems", "live", "hosts", "services", "settings", "codex_loses"] as const;

export const DoctorReport = z.object({
  version: z.string(),
  problems: z.array(z.object({ message: z.string(), fix: z.string() })),
  live: z.optional(z.array(LiveCheck)),
  /** Local proxies that --find-proxy saw working. None is switched on. */
  found_proxies: z.optional(z.array(z.string())),
  services: z.array(ServiceReport),
  /** Everything that is not at its default, with keys masked. */
  settings: z.array(z.object({ name: z.string(), value: z.string(), origin: z.string() })),
  proxy: z.nullable(z.object({ url: z.string(), origin: z.string() })),
  browser: z.object({ path: z.nullable(z.string()), fix: z.optional(z.string()) }),
  ocr: z.optional(
    z.object({ path: z.nullable(z.string()), languages: z.array(z.string()), fix: z.optional(z.string()) }),
  ),
  state_folder: z.nullable(z.string()),
  credentials_file: z.string(),
  hosts: z.array(HostReport),
  /** Variables in force here that Codex would not pass to the MCP server. */
  codex_loses: z.optional(z.array(LostVariable)),
  /** Present when the budget cut the report: how many rows each list lost. */
  omitted: z.optional(z.partialRecord(z.enum(LISTS), z.number())),
  failure: z.optional(FailureInfo),
});
export type DoctorReport = z.infer<typeof DoctorReport>;

const HOST_WORDS: Partial<Record<HostReport["status"], string>> = {
  loads: "will load the skills",
  absent: "not on this machine",
};

function section(title: string, rows: readonly string[]): string | undefined {
  return rows.length > 0 ? lines(`## ${title}`, ...rows.map((row) => `- ${inline(row)}`)) : undefined;
}

function serviceRows(services: readonly ServiceReport[]): string[] {
  const notes = services.flatMap(({ status, note, fix }) => (status === "ready" && !fix && note) || []);
  const rows = ServiceReport.shape.status.options.flatMap((status) => {
    const names = services
      .filter((service) => service.status === status)
      .map(({ id, key_count }) => (key_count > 0 ? `${id} (${key_count} ${key_count === 1 ? "key" : "keys"})` : id));
    const advice = {
      missing: "; add one with `config set NAME`",
      off: "; turn on with `config set NAME.enabled true`",
    };
    return names.length > 0
      ? [`${status}: ${names.join(", ")}${status === "missing" || status === "off" ? advice[status] : ""}`]
      : [];
  });
  return [...rows, ...notes];
}

export function renderReport(report: DoctorReport): string {
  const { problems, live = [], found_proxies, proxy, ocr } = report;
  const faults = problems.length + (report.omitted?.problems ?? 0);
  const omitted = Object.entries(report.omitted ?? {}).map(([list, count]) => `${list} (${count})`);
  const [suggestion] = found_proxies ?? [];
  return paragraphs(
    report.failure && renderFailure(report.failure),
    `search-skills ${report.version}: ${faults === 0 ? "no faults" : `${faults} to mend`}${report.live ? "" : " (no service was called; --live does that)"}`,
    omitted.length > 0 && `Left out: ${omitted.join(", ")}. Raise --budget to see them.`,
    section(
      "To mend",
      problems.map(({ message, fix }) => `${message}. ${fix}`),
    ),
    section(
      "Live",
      live.map(
        ({ service, key, status, note, ms }) =>
          `${service}${key ? ` ${key}` : ""}: ${status}${note ? `, ${note}` : ""} (${ms} ms)`,
      ),
    ),
    found_proxies &&
      (suggestion
        ? `A proxy answers at ${found_proxies.join(" and ")}. To use it: \`config set proxy ${suggestion}\``
        : "No proxy answers on those local ports."),
    section("Services", serviceRows(report.services)),
    section(
      "Settings",
      report.settings.map(({ name, value, origin }) => `${name}: ${value} (${origin})`),
    ),
    section(
      "Not passed to an MCP server by Codex",
      (report.codex_loses ?? []).map(
        ({ variable, keep_with }) =>
          `${variable}: ${keep_with ? `save it with \`${keep_with}\`, or ` : ""}name it in the server's env_vars`,
      ),
    ),
    section("This machine", [
      `proxy: ${proxy ? `${proxy.url} (${proxy.origin})` : "none; behind one, try --find-proxy"}`,
      `browser: ${report.browser.path ?? `none. ${report.browser.fix}`}`,
      ...(ocr
        ? [`OCR: ${ocr.path ? `${ocr.path} (${inline(ocr.languages.join(", "), 200)})` : "none"}. ${ocr.fix ?? ""}`]
        : []),
      `state folder: ${report.state_folder ?? "none can be written"}`,
      `keys: ${report.credentials_file}`,
      ...report.hosts.map(({ host, status }) => `${host}: ${HOST_WORDS[status] ?? "will not load the skills"}`),
    ]),
  );
}
