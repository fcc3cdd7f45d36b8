import { withoutLinks } from "../../../shared/markdown/inline.ts";
import { endWithin } from "../../../shared/text/weight.ts";
import { notesIn, type ReleaseNote } from "./notes.ts";
import type { VersionEntry } from "./range.ts";
import type { ReleaseChange, Tier } from "./shapes.ts";

/** A longer item is split, so that any budget can show some of it. */
const LONGEST_CHANGE = 600;
/** To say where else a shorter text stands would cost more than to repeat it. */
const SHORTEST_NOTICE = 30;

/** The same change is often told twice, with other marks and references. A dot inside a name or a number counts. */
const wordsOf = ({ text }: { text: string }): string =>
  withoutLinks(text)
    .replace(/\bby @[\w[\]-]+ in |#\d+/g, "")
    .replace(/[\s\x60*()[\],]+|\.(?!\w)|^- /g, "")
    .toLowerCase();

/** 0.3.0 may break as much as 3.0.0. */
export function stepOf({ version: { numbers, suffix, isPrerelease } }: VersionEntry): "major" | "minor" | "patch" {
  const last = numbers.findLastIndex(Boolean);
  if (suffix && !isPrerelease) return "patch";
  return last <= numbers.findIndex(Boolean) ? "major" : last === 1 ? "minor" : "patch";
}

function tierOf({ risk, kind }: ReleaseNote, step: ReturnType<typeof stepOf>, isSecondTelling: boolean): Tier {
  if (risk) return risk === "deprecation" ? "deprecation" : "risk";
  if (kind === "chore") return "chore";
  if (kind === "behaviour") return step === "patch" ? "behaviour_of_patch" : "behaviour";
  return isSecondTelling ? "second_telling" : step;
}

export const saysNothing = (notes: string): boolean => notesIn(notes).every(({ isPointer }) => isPointer);

/** What one version changed: its release's notes, what its changelog adds to those, and its pre-releases' notes. */
export function changesOf(entry: VersionEntry): ReleaseChange[] {
  const step = stepOf(entry);
  const tellings = [entry, ...(entry.prereleases ?? [])].flatMap(({ body, logged = "", version, url }, index) => {
    const [released, written] = [notesIn(body, url), notesIn(logged, url)];
    const isTold = released.some(({ isPointer }) => !isPointer);
    const changeOf = (item: ReleaseNote, isSecondTelling: boolean): ReleaseChange => ({
      text: item.text,
      heading: [index > 0 && version.text, item.heading].filter(Boolean).join(" > "),
      risk: item.risk,
      tier: tierOf(item, step, isSecondTelling),
    });
    return [
      // A pointer to the changelog has been followed.
      (isTold || written.length === 0 ? released : []).map((item) => changeOf(item, false)),
      written.map((item) => changeOf(item, isTold)),
    ];
  });
  // Generated notes list a breaking change again under its own kind, and a release repeats its candidates.
  const risky = new Set(tellings.flatMap((told) => told.filter(({ risk }) => risk).map(wordsOf)));
  const firstTold = new Map<string, { telling: number; headings: Set<string> }>();
  return tellings.flatMap((told, telling) =>
    told.filter((change) => {
      const words = wordsOf(change);
      if (!change.risk && risky.has(words)) return false;
      const place = words.length < SHORTEST_NOTICE ? change.heading.replace(/.* > /, "") : "";
      const key = `${change.risk}\n${place}\n${words}`;
      const first = firstTold.get(key) ?? { telling, headings: new Set() };
      firstTold.set(key, first);
      // Within one telling, the same words under another heading speak of another part of the project.
      return first.telling === telling && !first.headings.has(change.heading) && first.headings.add(change.heading);
    }),
  );
}

const listed = (versions: readonly string[]): string =>
  versions.length > 4 ? `${versions.length} later versions, up to ${versions.at(-1)}` : versions.join(", ");

/** A notice that several versions repeat stays with the lowest, and names the others. `releases` are the highest first. */
export function withoutRepeats<T extends { version: string; changes: ReleaseChange[] }>(releases: readonly T[]): T[] {
  const firsts = new Map<string, { change: ReleaseChange; version: string; others: string[] }>();
  // An item belongs to its heading. A closing notice only stands under whichever came last.
  const keyOf = ({ risk, heading, text }: ReleaseChange): string =>
    `${risk}\n${text.startsWith("- ") ? heading : ""}\n${text}`;
  for (const { version, changes } of releases.toReversed()) {
    for (const change of changes.filter(({ text, risk }) => risk || text.length >= SHORTEST_NOTICE)) {
      const first = firsts.get(keyOf(change));
      if (!first) firsts.set(keyOf(change), { change, version, others: [] });
      else if (version !== (first.others.at(-1) ?? first.version)) first.others.push(version);
    }
  }
  return releases.map((release) => {
    const changes = release.changes.flatMap((change) => {
      const { change: first = change, version, others = [] } = firsts.get(keyOf(change)) ?? {};
      if (first !== change) return version === release.version ? change : [];
      return others.length > 0 ? { ...change, text: `${change.text}\n(Repeated in ${listed(others)}.)` } : change;
    });
    const [repeat] = changes.length === 0 ? release.changes : [];
    const same = repeat && `(Only repeats notes of ${firsts.get(keyOf(repeat))?.version}.)`;
    return { ...release, changes: same ? [{ text: same, heading: "", tier: "chore" }] : changes };
  });
}

export function inParts(change: ReleaseChange): ReleaseChange[] {
  const { text } = change;
  const parts: ReleaseChange[] = [];
  for (let start = 0; start < text.length; ) {
    const most = endWithin(text, LONGEST_CHANGE, start);
    const within = text.slice(start, most);
    const pauses = [within.lastIndexOf("\n"), within.lastIndexOf(". ") + 1, within.lastIndexOf(" ")];
    const pause = most < text.length ? pauses.find((at) => at > within.length / 3) : undefined;
    const end = pause ? start + pause : most;
    parts.push({ ...change, text: text.slice(start, end).replace(/^\n/, "") });
    start = end;
  }
  return parts;
}
