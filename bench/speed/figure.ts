import type { Cost } from "./measure.ts";

export interface Figure {
  name: string;
  value: number;
  unit: "x" | "ms" | "MB" | "calls" | "";
  /** The most that is allowed. Some figures only inform. */
  target?: number;
  detail?: string;
}

function times({ wallMs, cpuMs }: Cost): string {
  return `${wallMs.toFixed(0)} ms${Number.isNaN(cpuMs) ? "" : ` (CPU ${cpuMs.toFixed(0)})`}`;
}

/** The ratio of wall times, or of CPU times. */
export function ratio(name: string, cost: Cost, base: Cost, target?: number, of: keyof Cost = "wallMs"): Figure {
  const detail = `${times(cost)} against ${times(base)}; ${cost.peakMb.toFixed(0)} MB`;
  return { name, value: cost[of] / base[of], unit: "x", target, detail };
}

export function memory(name: string, { peakMb }: Pick<Cost, "peakMb">, target?: number): Figure {
  return { name: `${name}, peak memory`, value: peakMb, unit: "MB", target };
}

export function isMissed({ value, target }: Figure): boolean {
  return target !== undefined && !(value <= target);
}

export function lineOf(figure: Figure): string {
  const { name, value, unit, target, detail = "" } = figure;
  const verdict = target === undefined ? "" : `${isMissed(figure) ? "MISSED" : "met"}: at most ${target}`;
  const amount = value.toFixed(unit === "x" ? 2 : 0).padStart(7);
  return `  ${name.padEnd(54)}${amount} ${unit.padEnd(6)}${verdict.padEnd(22)}${detail}`.trimEnd();
}
