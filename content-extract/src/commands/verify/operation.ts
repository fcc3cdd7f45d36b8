import * as z from "zod/mini";
import { flag } from "../../../../shared/cli/flags.ts";
import { readUserFile } from "../../../../shared/cli/user-file.ts";
import type { Context } from "../../../../shared/context.ts";
import { within } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import { defineOperation } from "../../../../shared/operation.ts";
import { fill } from "../../../../shared/output/fit.ts";
import { definePager, type Onward } from "../../../../shared/output/pager.ts";
import type { View } from "../../../../shared/output/view.ts";
import { clip } from "../../../../shared/text/weight.ts";
import { type CheckedClaim, Verification } from "./output.ts";
import { renderVerification } from "./render.ts";

export const MOST_DRAFT_BYTES = 500_000;
/** Of each text of a claim. It shrinks only where a single claim would not fit. */
const TEXT_WEIGHT = { least: 20, squeezed: 160, most: 1500 };

const Input = z.strictObject({
  file: flag(z.optional(z.string().check(z.maxLength(4096))), "The draft, in Markdown, or - for stdin", {
    value: "REPORT",
  }),
  text: flag(
    z.optional(z.string().check(z.maxLength(MOST_DRAFT_BYTES))),
    "The draft itself: Markdown with its citations",
  ),
  force: flag(z.optional(z.boolean()), "Fetch the sources again, even fresh ones"),
  timeout: flag(z._default(z.number().check(z.gt(0), z.lte(3600)), 60), "Seconds for the whole check"),
  check_id: flag(z.optional(z.string().check(z.maxLength(64))), "From `next`: the rest of an earlier check", {
    value: "ID",
  }),
  offset: flag(z._default(z.int().check(z.gte(0)), 0), "From `next`: how many claims to skip"),
});
type Input = z.output<typeof Input>;

/** Version 1 had at most one passage a claim. */
function withPassages(stored: unknown): unknown {
  const old = z.looseObject({ claims: z.array(z.looseObject({})) }).safeParse(stored).data;
  return (
    old && { ...old, claims: old.claims.map((claim) => ({ ...claim, passages: claim.passage ? [claim.passage] : [] })) }
  );
}

const checks = definePager({
  name: "verifications",
  schema: Verification,
  version: 2,
  migrations: { 1: withPassages },
  noun: "check",
  again: "Run verify on the draft again.",
  resumeAt: (id, offset) => ["verify", "--check-id", id, "--offset", `${offset}`],
});

function shortened(claim: CheckedClaim, weight: number): CheckedClaim {
  const { text, urls, missing, notes, failure } = claim;
  const cut = (words: string): string => clip(words, weight);
  const passages = claim.passages
    .slice(0, weight < TEXT_WEIGHT.most ? Math.floor(weight / TEXT_WEIGHT.squeezed) : undefined)
    .map((passage) => ({ ...passage, text: cut(passage.text) }));
  return {
    ...claim,
    text: cut(text),
    missing: missing.map(cut),
    notes: notes?.map(cut),
    passage: passages[0],
    passages,
    ...(weight < TEXT_WEIGHT.squeezed && {
      urls: urls.slice(0, 1).map(cut),
      missing: missing.slice(0, 2).map(cut),
      notes: notes?.slice(-2).map(cut),
      failure: failure && { ...failure, message: cut(failure.message), hint: cut(failure.hint) },
    }),
  };
}

function partOf(whole: Verification, offset: number, view: View<Verification>, onward: Onward<number>): Verification {
  const rest = whole.claims.slice(offset);
  const show = (count: number, weight: number, uncited: number): Verification => {
    const { claims: _claims, uncited: _uncited, ...head } = whole;
    const omitted = rest.length - count;
    return {
      ...head,
      ...(omitted > 0 && { omitted, next: onward.next(offset + count) }),
      claims: rest.slice(0, count).map((claim) => shortened(claim, weight)),
      uncited: offset === 0 ? whole.uncited.slice(0, uncited) : [],
    };
  };
  return fill(
    view,
    {
      claims: [Math.min(1, rest.length), rest.length],
      // Only the first part lists these, so room is kept for them.
      uncited: [0, whole.uncited.length, whole.uncited.length],
      weight: [TEXT_WEIGHT.least, TEXT_WEIGHT.most, TEXT_WEIGHT.most],
    },
    (amount) => show(amount("claims"), amount("weight"), amount("uncited")),
  );
}

async function draftOf(ctx: Context, { file, text }: Input): Promise<string> {
  if ((file === undefined) === (text === undefined))
    throw new Failure("usage", "Give the draft with --file or --text, and only one of them");
  const { decode } = await import("../../../../shared/text/decode.ts");
  const draft = text ?? decode(await readUserFile(ctx, file ?? "-", MOST_DRAFT_BYTES)).text;
  if (draft.trim() !== "" && !draft.includes("\0")) return draft;
  throw new Failure("usage", `The draft is ${draft.trim() ? "not text" : "empty"}`, {
    hint: "Give the report as Markdown, with its citations.",
  });
}

export const verify = defineOperation({
  name: "verify",
  summary: "Bring the evidence for each cited sentence of a draft, and check its quotations and figures",
  effect: "read",
  input: Input,
  positionals: ["file"],
  examples: ["--file report.md", "--text 'The warranty is 87 months (https://example.org/report.pdf).'"],
  output: Verification,
  async run(input, ctx, view) {
    if (input.check_id !== undefined) {
      const { whole, onward } = checks.resume(ctx, view, input.check_id);
      return partOf(whole, input.offset, view, onward);
    }
    const [draft, { verifyDraft }] = await Promise.all([draftOf(ctx, input), import("./verify-draft.ts")]);
    const whole = await within(ctx, input.timeout * 1000, (bounded) => verifyDraft(bounded, draft, !!input.force));
    return checks.start(ctx, view, whole, (onward) => partOf(whole, input.offset, view, onward));
  },
  render: renderVerification,
});
