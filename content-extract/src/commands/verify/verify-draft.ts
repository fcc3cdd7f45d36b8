import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { remembering } from "../../../../shared/remembering.ts";
import { clip } from "../../../../shared/text/weight.ts";
import { claimChecker } from "./check-claims.ts";
import { claimsIn } from "./claims.ts";
import { literalsOf, needsCitation } from "./literals.ts";
import { type CheckedClaim, VERDICTS, type Verification } from "./output.ts";
import { isReadFile, readSources } from "./sources.ts";

export const MOST_CLAIMS = 1000;
export const MOST_UNCITED_SHOWN = 10;
const UNCITED_WEIGHT = 120;
const NOTHING_CITED =
  "No sentence cites a source, so nothing was checked. Cite with a Markdown link, a URL, a footnote, or [1] and a list of sources.";

/** Checks every cited sentence of a draft. Only the addresses that it cites leave this machine. */
export async function verifyDraft(
  ctx: Context,
  draft: string,
  options: { force: boolean; timeoutMs: number },
): Promise<Verification> {
  const all = claimsIn(
    draft,
    remembering((path: string) => isReadFile(ctx, path)),
  );
  const cited = all.filter(({ targets }) => targets.length > 0);
  if (cited.length > MOST_CLAIMS) {
    throw new Failure("too_large", `The draft has ${cited.length} cited sentences, and the most is ${MOST_CLAIMS}`, {
      hint: "Check it a part at a time.",
    });
  }
  const uncited = all.filter((claim) => claim.targets.length === 0 && needsCitation(literalsOf(claim)));
  const sourceOf = await readSources(
    ctx,
    cited.flatMap(({ targets }) => targets),
    options,
  );
  const checked = cited.map(claimChecker(sourceOf, ctx.now()));
  const having = (verdict: CheckedClaim["verdict"]): CheckedClaim[] =>
    checked.filter((claim) => claim.verdict === verdict);
  const isBlind = cited.length > 0 && cited.every(({ targets }) => targets.every((target) => sourceOf(target).failure));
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
      ? { kind: "unavailable", message: "No cited source could be read", hint: "See each claim's cause." }
      : undefined,
    claims: VERDICTS.flatMap(having),
    uncited: uncited.slice(0, MOST_UNCITED_SHOWN).map(({ text, line }) => ({ text: clip(text, UNCITED_WEIGHT), line })),
  };
}
