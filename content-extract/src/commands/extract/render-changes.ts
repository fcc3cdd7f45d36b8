import { lines, quoted } from "../../../../shared/output/markdown.ts";
import { placeOf, type Told } from "../../../../shared/passages/passage.ts";
import type { Change, Extraction, Rewording } from "./output.ts";

export function changeLine({ changed, compared_with: then, change_count: count, outside_changes }: Extraction): string {
  if (changed === null) return "Nothing to compare with: there was no earlier snapshot";
  const since = `since ${then?.slice(0, 16)}Z`;
  // Without --diff, only the main content is compared.
  if (!changed) return `No change ${count === undefined ? "in this text " : ""}${since}`;
  const places = count ? `, in ${count} ${count === 1 ? "place" : "places"}` : "";
  if (!outside_changes) return `Changed ${since}${places}`;
  const unlisted = outside_changes.length === 0 ? " (too much to list)" : "";
  return `Changed ${since}${places}, ${count ? "and" : "but only"} outside the main content${unlisted}`;
}

function renderChange(place: string, { removed, added, marked }: Rewording): string {
  if (removed.trim() === added.trim()) return lines(`Change: ${place}`, "Indented differently:", quoted(added));
  if (marked) return lines(`Change: ${place}`, "[-Was-]{+Now+}:", quoted(marked));
  return lines(
    `Change: ${place}`,
    removed && `Was:\n${quoted(removed)}`,
    added ? `Now:\n${quoted(added)}` : "Now removed.",
  );
}

export function renderChanges(changes: readonly Change[], outside: readonly Rewording[], told: Told): string[] {
  return [
    ...changes.map((change) => renderChange(placeOf(change, told), change)),
    ...outside.map((change) => renderChange("outside the main content", change)),
  ];
}
