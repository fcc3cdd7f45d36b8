import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { breathe, inTime } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import { remembering } from "../../../../shared/remembering.ts";
import { withoutLogin } from "../../reading/address.ts";
import { checkClaim } from "./check-claim.ts";
import { type Claim, claimsIn } from "./claims.ts";
import { isCheckable, literalsOf } from "./literals.ts";
import { isOutOfTime, withOffers } from "./offers.ts";
import { type CheckedClaim, VERDICTS, type Verification } from "./output.ts";
import { type CitedSource, isReadFile, readSources } from "./sources.ts";
import { type IndexedSource, indexSource } from "./statements.ts";

export const MOST_CLAIMS = 1000;
const MOST_UNCITED_SHOWN = 10;
const NOTHING_CITED =
  "No sentence cites a source, so nothing was checked. Cite with a Markdown link, a URL, a footnote, or [1] and a list of sources.";

type Indexer = (source: CitedSource) => Promise<IndexedSource> | undefined;

/** What a reader must know of a source to trust a verdict. */
function caveatsOf({ snapshot, oldCopy }: CitedSource, isLacking: boolean): string[] {
  return [
    oldCopy && `Checked against a copy of ${oldCopy.date.slice(0, 10)}, since ${oldCopy.reason}.`,
    isLacking && snapshot?.partial && "The source was read only in part, and the rest may hold it.",
    snapshot?.ocr && "The source was read by OCR, which can misread.",
  ].filter((caveat) => typeof caveat === "string");
}

async function checkCited(
  ctx: Context,
  claim: Claim,
  sourceOf: (target: string) => CitedSource,
  indexed: Indexer,
): Promise<CheckedClaim> {
  const { text, line, targets: urls, isCovered } = claim;
  const unread = urls.filter((url) => sourceOf(url).failure);
  const [failure] = unread.map((url) => sourceOf(url).failure);
  const unchecked: CheckedClaim = {
    text,
    line,
    urls: urls.map(withoutLogin),
    verdict: "unreadable",
    missing: [],
    passages: [],
    failure,
  };
  if (unread.length === urls.length) return unchecked;
  const { value: finding, failure: stop } = await attempt(async () => {
    const sources = new Map<IndexedSource, string>();
    for (const url of urls) {
      const source = await indexed(sourceOf(url));
      if (source) sources.set(source, withoutLogin(url));
    }
    return checkClaim(ctx, claim, sources);
  });
  if (stop && !isOutOfTime(stop)) throw stop;
  if (stop)
    return { ...unchecked, failure: { ...stop.toJSON(), hint: "It was not checked. Allow a longer --timeout." } };
  const isLacking = finding.verdict === "not_found";
  const notes = [
    ...finding.notes,
    ...(isCovered && isLacking ? ["It has no citation of its own, and was checked against its paragraph's."] : []),
    ...unread.map((url) => `Could not be read: ${withoutLogin(url)}`),
    ...urls.flatMap((url) => caveatsOf(sourceOf(url), isLacking)),
  ];
  return {
    ...unchecked,
    ...finding,
    verdict: isLacking && failure ? "unreadable" : finding.verdict,
    notes: notes.length > 0 ? [...new Set(notes)] : undefined,
  };
}

/** Checks every cited sentence of a draft. Only the addresses that it cites leave this machine. */
export async function verifyDraft(ctx: Context, draft: string, force: boolean): Promise<Verification> {
  const isRead = remembering((path: string) => isReadFile(ctx, path));
  const all = inTime(ctx, () => claimsIn(draft, isRead));
  const cited = all.filter(({ targets }) => targets.length > 0);
  if (cited.length > MOST_CLAIMS) {
    throw new Failure("too_large", `The draft has ${cited.length} cited sentences, and the most is ${MOST_CLAIMS}`, {
      hint: "Check it a part at a time.",
    });
  }
  const uncited: Claim[] = [];
  for (const claim of all.filter(({ targets }) => targets.length === 0)) {
    await breathe(ctx);
    if (isCheckable(literalsOf(claim), { withVersions: false })) uncited.push(claim);
  }
  const targets = cited.flatMap((claim) => claim.targets);
  const sourceOf = await readSources(ctx, targets, force);
  // The id of what could not be stored would lead nowhere.
  const indexed = remembering(
    ({ snapshot, isUnstored }: CitedSource) =>
      snapshot && indexSource(ctx, isUnstored ? { ...snapshot, document_id: "" } : snapshot),
  );
  const checked: CheckedClaim[] = [];
  for (const claim of cited) checked.push(await checkCited(ctx, claim, sourceOf, indexed));
  const having = (verdict: CheckedClaim["verdict"]): CheckedClaim[] =>
    checked.filter((claim) => claim.verdict === verdict);
  const isBlind = cited.length > 0 && checked.every(({ failure, passages }) => failure && passages.length === 0);
  return {
    status:
      cited.length === 0 ? "empty" : isBlind ? "failed" : checked.some(({ failure }) => failure) ? "partial" : "ok",
    counts: {
      not_found: having("not_found").length,
      unreadable: having("unreadable").length,
      to_judge: having("to_judge").length,
      found: having("found").length,
      uncited: uncited.length,
    },
    notes: cited.length === 0 ? [NOTHING_CITED] : [],
    failure: isBlind
      ? { kind: "unavailable", message: "No claim could be checked", hint: "See each claim's cause." }
      : undefined,
    claims: VERDICTS.flatMap(having),
    uncited: await withOffers(ctx, uncited.slice(0, MOST_UNCITED_SHOWN), draft),
  };
}
