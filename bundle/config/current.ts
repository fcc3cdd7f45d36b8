import type { Config } from "../../shared/config/config.ts";
import type { SettingValue } from "../../shared/config/layers.ts";
import { isSettingName } from "../../shared/config/settings.ts";
import type { SettableName } from "./names.ts";

/** Enough to tell keys apart, and only of keys long enough to spare it. */
export function maskKey(key: string): string {
  return key.length >= 16 ? `…${key.slice(-4)}` : "…";
}

export function maskLogin(url: string): string {
  return url.replace(/^((?:[a-z\d]+:\/\/)?).*@/i, "$1***@");
}

/** The value in force and where it came from, fit to be shown. Undefined while the entry is at its default. */
export function currentValue(config: Config, { service, field, kind }: SettableName): SettingValue | undefined {
  if (!service) {
    const found = isSettingName(field) ? config.setting(field) : undefined;
    return found && field === "proxy" ? { ...found, value: maskLogin(found.value) } : found;
  }
  const { keys, url, enabled, options, origins } = config.service(service);
  const from = (origin: string | undefined, value: string): SettingValue | undefined =>
    origin ? { value, origin } : undefined;
  if (kind === "keys") return from(origins.keys, keys.map(maskKey).join(", "));
  if (kind === "url") return from(origins.url, maskLogin(url));
  if (field === "enabled") return from(origins.enabled, String(enabled));
  const option = options[field];
  return option && kind === "secret" ? { ...option, value: maskKey(option.value) } : option;
}
