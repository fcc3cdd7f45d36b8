import type { Steering } from "../../../content-extract/src/index.ts";
import { weightOf } from "../../../shared/passages/candidates.ts";
import { tokensOf } from "../../../shared/passages/names.ts";
import type { Scored } from "../../../shared/passages/score.ts";
import { DEPRECATED, ownName } from "./api/names.ts";
import type { Contents } from "./contents.ts";
import { bySection, nameLeads } from "./leads.ts";
import { isApi, type Kind } from "./prose.ts";

/** A changelog tells of other versions, and a bare name matches a question's words without explaining anything. */
const KIND_WORTH: Readonly<Record<Kind, number>> = { readme: 1, guide: 1, api: 1, signatures: 0.75, changelog: 0.5 };
const DEPRECATED_WORTH = 0.7;
/** For what is imported from a subpath, as `zod/v3`, and for each module deeper than the package's top. */
const ASIDE_WORTH = 0.88;
/** Authors write more about what users need, and mention it more often. These are the powers of both. */
const PROMINENCE = { text: 0.15, fullText: 2000, mentions: 0.06 };
/** Many functions share an option. Once is enough, and other names wait. */
const REPEAT_WORTH = 0.75;
/** So many of the best entries come with their signatures. */
const SIGNED = 2;
const SIGNATURE_SHARE = 0.9;
/** A longer question names an entry only by spelling it as code: of thousands, some entry bears any everyday word. */
const LONGEST_LOOKUP = 2;
const PASSAGES_WEIGHT = 2600;
const LEAD_ROOM = { after: 1000, share: 0.5, most: 2600 };

function worthOfEntry(title: string, weight: number, mentions: number): number {
  const modules = title.split(".").filter((part) => /^[a-z_]/.test(part)).length;
  return (
    ASIDE_WORTH ** (Math.max(0, modules - 2) + Number(title.includes(": "))) *
    Math.min(1, weight / PROMINENCE.fullText) ** PROMINENCE.text *
    (1 + mentions) ** PROMINENCE.mentions
  );
}

function rescoreEntries(entries: readonly Scored[], mentions: ReadonlyMap<string, number>): void {
  const weights = new Map<unknown, number>();
  for (const { path, pieces } of entries) weights.set(path[0], (weights.get(path[0]) ?? 0) + weightOf(pieces));
  // Of classes that share a method, the one that is spoken of most is the one that people use.
  const mentionsOfClass = (title: string): number => 1 + (mentions.get(title.split(".").at(-2) ?? "") ?? 0);
  const most = new Map<string, number>();
  for (const { title } of entries.flatMap(({ path }) => path[0] ?? []))
    most.set(ownName(title), Math.max(mentionsOfClass(title), most.get(ownName(title)) ?? 1));
  for (const one of entries) {
    const title = one.path[0]?.title ?? "";
    one.score *= (mentionsOfClass(title) / (most.get(ownName(title)) ?? 1)) ** PROMINENCE.mentions;
    one.score *= worthOfEntry(title, weights.get(one.path[0]) ?? 0, mentions.get(ownName(title)) ?? 0);
    if (one.path.some((heading) => heading.title.endsWith(DEPRECATED))) one.score *= DEPRECATED_WORTH;
  }
  const repeats = new Map<string, number>();
  for (const [rank, { members, best }] of bySection(entries).entries()) {
    const [first] = members;
    if (!first || best === 0) break;
    if (rank < SIGNED && first.kind === "code") first.score = Math.max(first.score, best * SIGNATURE_SHARE);
    const name = ownName(first.path.at(-1)?.title ?? "");
    for (const member of members) member.score *= REPEAT_WORTH ** (repeats.get(name) ?? 0);
    repeats.set(name, (repeats.get(name) ?? 0) + 1);
  }
}

/** A few passages, and then many names: the caller knows the right one when it sees it, whatever its words. */
export function steeringFor(all: readonly Contents[], question: string): Steering {
  const kinds = new Map(all.flatMap(({ documents }) => documents.map(({ source, kind }) => [source, kind] as const)));
  const mentions = new Map(all.flatMap((contents) => contents.mentions));
  const tokens = tokensOf(question);
  return {
    rescore(scored, documents) {
      const kindOf = ({ document }: Scored): Kind => kinds.get(documents[document]?.source_url ?? "") ?? "guide";
      for (const one of scored) one.score *= KIND_WORTH[kindOf(one)];
      rescoreEntries(
        scored.filter((one) => isApi(kindOf(one))),
        mentions,
      );
      return scored;
    },
    mayOwn: ({ kind }) => tokens.length <= LONGEST_LOOKUP || kind === "code",
    budget: PASSAGES_WEIGHT,
    findLeads: (scored, isShown) => nameLeads(scored, isShown, new Set(all.flatMap(({ names }) => names.split(" ")))),
    leadRoom: LEAD_ROOM,
  };
}
