import { CREDENTIALS_VERSION, foldName, type Settings } from "../../shared/config/layers.ts";
import { serviceUrlOf } from "../../shared/config/service-config.ts";
import { SERVICES } from "../../shared/config/services.ts";
import { booleanOf, keysOf, listOf } from "../../shared/config/values.ts";
import type { Context } from "../../shared/context.ts";
import { Failure } from "../../shared/failure.ts";
import { readProxyRules } from "../../shared/net/proxy-rules.ts";
import { isRecord } from "../../shared/text/saved-json.ts";
import { checkValue } from "./check.ts";
import type { SettableName } from "./names.ts";

/** What to store for the typed text. It passes the checks that reading it back will make. */
export async function storedValue(ctx: Context, entry: SettableName, text: string): Promise<unknown> {
  const { name, kind } = entry;
  const found = { value: text.trim(), origin: `The value for ${name}` };
  if (!found.value || (kind === "list" && listOf(found.value).length === 0))
    throw new Failure("usage", `${found.origin} is empty`, { hint: `To remove it, run \`config unset ${name}\`.` });
  await checkValue(ctx, entry, found);
  if (kind === "number") return Number(found.value);
  if (name === "proxy") readProxyRules(found, []);
  if (kind === "url") return serviceUrlOf(entry.service, found);
  if (kind === "boolean") return booleanOf(found);
  if (kind === "list") return listOf(found.value);
  if (kind === "text") return found.value;
  const problems: string[] = [];
  const keys = keysOf(found, problems);
  if (problems.length > 0 || keys.length === 0) {
    throw new Failure("usage", problems[0] ?? `${found.origin} is not a key`, { hint: "Paste the key itself." });
  }
  return keys.length === 1 ? keys[0] : keys;
}

function namesIn(node: Settings, spellings: readonly string[]): string[] {
  return Object.keys(node).filter((name) => spellings.some((spelling) => foldName(spelling) === foldName(name)));
}

/** Sets the first spelling that the file already uses, and drops the others, which could win over it. */
function put(node: Settings, spellings: readonly string[], preferred: string, value: unknown): void {
  const [name = preferred, ...others] = namesIn(node, spellings);
  for (const other of others) delete node[other];
  if (value === undefined) delete node[name];
  // Other tools share the file, and expect a list under this name.
  else node[name] = foldName(name) === "apikeys" ? [value].flat() : value;
}

/** Sets an entry in search.json's content, or with `undefined` removes it. */
export function setEntry(file: Settings, entry: SettableName, value: unknown): void {
  const { service, field, spellings, kind, env } = entry;
  if (value !== undefined && Object.keys(file).length === 0) file.version = CREDENTIALS_VERSION;
  if (!service) {
    put(file, [...spellings, ...env], field, value);
    return;
  }
  put(file, env, field, undefined);
  const [name = service] = namesIn(file, [service]);
  const present = file[name];
  if (kind === "keys" && !isRecord(present) && typeof present !== "boolean") {
    put(file, [service], service, value);
    return;
  }
  // A bare value moves into the object that the new field needs.
  const bareField = typeof present === "boolean" ? "enabled" : SERVICES[service].key === "none" ? "apiUrl" : "apiKey";
  if (value === undefined && !isRecord(present) && bareField !== field) return;
  const fields: Settings = isRecord(present)
    ? present
    : present
      ? { [Array.isArray(present) ? "apiKeys" : bareField]: present }
      : {};
  if (present === false) fields.enabled = false;
  put(fields, spellings, Array.isArray(value) && kind === "keys" ? "apiKeys" : field, value);
  put(file, [service], service, Object.keys(fields).length > 0 ? fields : undefined);
}
