import { dirname } from "node:path";
import * as z from "zod/mini";
import { attempt } from "../../shared/attempt.ts";
import { flag } from "../../shared/cli/flags.ts";
import { readUserFile } from "../../shared/cli/user-file.ts";
import { loadConfig } from "../../shared/config/config.ts";
import { foldName } from "../../shared/config/layers.ts";
import { LOCAL_RERANKER } from "../../shared/config/services.ts";
import type { Context } from "../../shared/context.ts";
import { Failure } from "../../shared/failure.ts";
import { defineOperation } from "../../shared/operation.ts";
import { inline, lines } from "../../shared/output/markdown.ts";
import { decode } from "../../shared/text/decode.ts";
import { editSettings } from "../settings-file.ts";
import { switchBuiltinTools } from "./builtin-tools.ts";
import { currentValue } from "./current.ts";
import { setEntry, storedValue } from "./edit.ts";
import { ENTRIES, entryNamed, type SettableName } from "./names.ts";

export const MAX_VALUE_BYTES = 100_000;

const Input = z.strictObject({
  action: flag(
    z.enum(["get", "set", "unset", "path", "model", "clear-cache", "builtin-tools", "download-reranker"]),
    "What to do",
  ),
  name: flag(z.optional(z.string()), "A setting (exa, grok.apiUrl, proxy), a model, or on, off or status"),
  value: flag(z.optional(z.string()), "For set. With - or none it is read from stdin, and stays out of shell history"),
});

const Report = z.object({
  /** The file or folder that was read or changed. */
  path: z.string(),
  message: z.optional(z.string()),
  settings: z.optional(z.array(z.object({ name: z.string(), value: z.nullable(z.string()), origin: z.string() }))),
  denied: z.optional(z.array(z.string())),
});
type Report = z.infer<typeof Report> & { failure?: undefined };

function show(ctx: Context, name: string | undefined): Report {
  const { config } = ctx;
  if (config.faults[0]) throw config.faults[0];
  const named = name === undefined ? undefined : entryNamed(name);
  const wholeService = named?.service !== undefined && !/[._]/.test(name?.slice(named.service.length) ?? "");
  const entries = ENTRIES.filter(
    (entry) => !named || entry === named || (wholeService && entry.service === named.service),
  );
  const settings = entries.flatMap((entry) => {
    const found = currentValue(config, entry);
    return found || entry === named
      ? [{ name: entry.name, value: found?.value ?? null, origin: found?.origin ?? "default" }]
      : [];
  });
  return { path: config.credentialsPath, settings, message: settings.length === 0 ? "Nothing is set." : undefined };
}

function asRefusal(error: unknown): never {
  if (!(error instanceof Failure) || error.kind !== "config") throw error;
  throw new Failure("usage", error.message, { hint: "Nothing was saved. Run this again with a valid value." });
}

async function change(ctx: Context, entry: SettableName, text: string | undefined): Promise<Report> {
  const path = ctx.config.credentialsPath;
  const value = text === undefined ? undefined : await storedValue(ctx, entry, text).catch(asRefusal);
  const changed = await editSettings(ctx, path, (file) => setEntry(file, entry, value), { secret: true });
  const removed = changed ? `Removed ${entry.name}.` : `${entry.name} was not in the file.`;
  const done = text === undefined ? removed : `Saved ${entry.name}.`;
  const after = await attempt(async () => show({ ...ctx, config: await loadConfig(ctx.env) }, entry.name));
  // The write succeeded, so another setting's fault must not read as its failure.
  if (after.failure) return { path, message: `${done} Still to mend: ${after.failure.message}.` };
  const { settings } = after.value;
  const origin = settings?.[0]?.origin ?? "default";
  const overridden = origin !== "default" && !origin.endsWith(path) ? ` The value in force comes from ${origin}.` : "";
  return { path, settings, message: done + overridden };
}

function required(name: string | undefined, action: string): string {
  if (name !== undefined) return name;
  throw new Failure("usage", `config ${action} needs a setting's name`, { hint: `For example: config ${action} exa` });
}

async function builtinTools(ctx: Context, word = "status"): Promise<Report> {
  if (!["on", "off", "status"].includes(word))
    throw new Failure("usage", "config builtin-tools takes on, off or status");
  const { path, denied } = await switchBuiltinTools(ctx, word === "status" ? undefined : word === "on");
  const scope =
    dirname(dirname(path)) === ctx.config.home ? "every project, since this is your home folder" : "this project";
  const state = denied.length > 0 ? `Denied in ${scope}: ${denied.join(", ")}.` : "WebSearch and WebFetch are allowed.";
  return { path, denied, message: state };
}

async function set(ctx: Context, name: string, value: string | undefined): Promise<Report> {
  const entry = entryNamed(name);
  if (value !== undefined && value !== "-") {
    // As in the file, where `"bing": true` turns the service on.
    const switches = foldName(name) === foldName(entry.service ?? "") && /^(?:true|false)$/.test(value);
    return change(ctx, switches ? entryNamed(`${entry.service}.enabled`) : entry, value);
  }
  // On a terminal, a silent wait would look like a hang.
  if (value === undefined) ctx.log.progress(`Reading ${entry.name} from stdin; if typing, end with Enter and Ctrl-D`);
  return change(ctx, entry, decode(await readUserFile(ctx, "-", MAX_VALUE_BYTES)).text);
}

async function downloadReranker(ctx: Context): Promise<Report> {
  const path = await (await import("../../shared/passages/reranker/download.ts")).downloadLocalReranker(ctx);
  const { url } = ctx.config.service("rerank");
  if (!url) await change(ctx, entryNamed("rerank.apiUrl"), LOCAL_RERANKER);
  const isInUse = !url || url === LOCAL_RERANKER;
  const state = isInUse ? "and in use" : `and \`config set rerank.apiUrl ${LOCAL_RERANKER}\` would put it to use`;
  return { path, message: `The local reranker is installed, ${state}.` };
}

async function run({ action, name, value }: z.output<typeof Input>, ctx: Context): Promise<Report> {
  // Ignored, an argument would mislead: `unset exa KEY` reads as one key of a pool, and would remove them all.
  if (name !== undefined && ["path", "clear-cache", "download-reranker"].includes(action))
    throw new Failure("usage", `config ${action} takes no argument`);
  if (value !== undefined && action !== "set") throw new Failure("usage", `config ${action} takes only one argument`);
  switch (action) {
    case "get":
      return show(ctx, name);
    case "set":
      return set(ctx, required(name, action), value);
    case "unset":
      return change(ctx, entryNamed(required(name, action)), undefined);
    case "model":
      return name === undefined ? show(ctx, "grok.model") : change(ctx, entryNamed("grok.model"), name);
    case "path":
      return { path: ctx.config.credentialsPath };
    case "clear-cache": {
      const cleared = ctx.store.clearCaches();
      const message = cleared.length > 0 ? `Cleared: ${cleared.join(", ")}.` : "There was nothing to clear.";
      return { path: ctx.store.folder() ?? ctx.config.stateFolder, message };
    }
    case "builtin-tools":
      return builtinTools(ctx, name);
    case "download-reranker":
      return downloadReranker(ctx);
  }
}

export const config = defineOperation<typeof Input, Report>({
  name: "config",
  summary: "Show or change settings and keys",
  effect: "write",
  mendsConfig: true,
  positionals: ["action", "name", "value"],
  examples: [
    "set exa KEY",
    "set proxy http://127.0.0.1:7890",
    "get",
    "model grok-4.7",
    "builtin-tools off",
    "clear-cache",
    "download-reranker",
  ],
  input: Input,
  output: Report,
  run,
  render: ({ path, message, settings = [] }) =>
    lines(
      message,
      ...settings.map(({ name, value, origin }) => `- ${name}: ${inline(value ?? "not set")} (${origin})`),
      settings.length === 0 && path,
    ),
});
