import type { SettingValue } from "../config/layers.ts";
import { Failure } from "../failure.ts";

/** The cheapest first. */
const ENGINES = ["search_std", "search_pro", "search_pro_sogou", "search_pro_quark"] as const;

export function zhipuEngine(chosen: SettingValue | undefined): (typeof ENGINES)[number] {
  if (!chosen) return ENGINES[0];
  const engine = ENGINES.find((name) => name === chosen.value.toLowerCase());
  if (engine) return engine;
  throw new Failure("config", `${chosen.origin} must be one of ${ENGINES.join(", ")}`);
}
