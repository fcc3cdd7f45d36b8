import * as z from "zod/mini";
import { Failure, type FailureKind } from "../../shared/failure.ts";
import { type ApiReply, maybe } from "../../shared/net/api-reply.ts";
import { inline } from "../../shared/output/markdown.ts";

/** What may still get the document parsed: sending its bytes instead of its URL, or a new job. */
export type Recourse = "upload" | "resubmit";

interface Meaning {
  codes: readonly string[];
  kind: FailureKind;
  says: string;
  hint?: string;
  remedy?: Recourse;
}

const NEW_TOKEN = "Get a token at https://mineru.net/apiManage and set MINERU_TOKEN.";
const SAVE_AS_PDF = "Check that the file opens, or save it as a PDF.";
const NEEDS_TOKEN = "Set MINERU_TOKEN and drop --tokenless.";

// biome-ignore format: one row a meaning
const MEANINGS: readonly Meaning[] = [
  { codes: ["A0202"], kind: "auth", says: "the token is wrong", hint: NEW_TOKEN },
  { codes: ["A0211"], kind: "auth", says: "the token has expired", hint: NEW_TOKEN },
  { codes: ["-500", "-10002", "-30004"], kind: "bad_request", says: "bad parameters" },
  { codes: ["-60002"], kind: "unsupported", says: "the file's type was not recognised", hint: SAVE_AS_PDF, remedy: "upload" },
  { codes: ["-60003", "-60004", "-60015"], kind: "unsupported", says: "the file is empty or unreadable", hint: SAVE_AS_PDF },
  { codes: ["-60005", "-60006"], kind: "too_large", says: "the file is too large or has too many pages", hint: "Split it into parts of at most 200 pages and 200 MB." },
  { codes: ["-60008"], kind: "network", says: "it could not fetch the URL", hint: "Download the file and pass its path.", remedy: "upload" },
  { codes: ["-60011", "-60012", "-60013"], kind: "gone", says: "it has no such job for this token", hint: "Give the source again, to start a new job.", remedy: "resubmit" },
  { codes: ["-60016", "-60017"], kind: "no_answer", says: "it gave up on the file", hint: "Try without --extra-formats, or with another model." },
  { codes: ["-60018"], kind: "quota", says: "today's quota is used up", hint: "Try again tomorrow." },
  { codes: ["-60019"], kind: "quota", says: "today's quota of web pages is used up", hint: "Try again tomorrow, or read the page with extract." },
  { codes: ["-10001", "-60001", "-60007", "-60009"], kind: "server_error", says: "it is busy or unavailable", remedy: "resubmit" },
  { codes: ["-60010", "-60020", "-60021", "-60022"], kind: "server_error", says: "parsing failed", remedy: "resubmit" },
  { codes: ["-30001", "-30003"], kind: "too_large", says: "the tokenless API takes 10 MB and 20 pages at most", hint: NEEDS_TOKEN },
  { codes: ["-30002"], kind: "unsupported", says: "the tokenless API does not read this type", hint: NEEDS_TOKEN },
];

/** A failed job may have no code, only words. */
const CODES_BY_WORDING: readonly (readonly [RegExp, string])[] = [
  [
    /(?:读取|下载|获取).{0,8}(?:超时|失败)|(?:read|download|fetch).{0,30}(?:time ?d? ?out|fail)|(?:time ?d? ?out|fail).{0,30}(?:read|download|fetch)/i,
    "-60008",
  ],
  [/格式不支持|文件类型|unsupported (?:file|format)|file type/i, "-60002"],
  [/页数超|大小超|exceeds? .{0,20}limit|too many pages/i, "-60006"],
];

/** A failure that the same job would give again. After any other, the job is kept for the next run. */
export class DeadEnd extends Failure {}

/** MinerU said no, to a request or to a job. */
export class Refusal extends DeadEnd {
  readonly remedy: Recourse | undefined;

  constructor(code: string | undefined, words = "", traceId?: string) {
    const said = inline(words, 200);
    const known = code ?? CODES_BY_WORDING.find(([wording]) => wording.test(said))?.[1];
    const meaning = MEANINGS.find(({ codes }) => codes.includes(known ?? ""));
    const details = [said, code && `code ${inline(code, 20)}`, traceId && `trace ${inline(traceId, 40)}`];
    const message = `MinerU: ${meaning?.says ?? "the document was not parsed"} (${details.filter(Boolean).join("; ") || "no reason given"})`;
    super(meaning?.kind ?? "no_answer", message, {
      hint: meaning ? meaning.hint : "Try another model, or download the file and pass its path.",
      unsent: meaning?.kind === "server_error",
    });
    this.remedy = meaning?.remedy;
  }
}

export const Code = z.pipe(z.union([z.string(), z.number()]), z.transform(String));

/** Business errors come with `code`, and auth failures with `msgCode` instead. */
const Envelope = z.object({
  code: maybe(Code),
  msgCode: maybe(Code),
  msg: maybe(z.string()),
  trace_id: maybe(z.string()),
  traceId: maybe(z.string()),
});

export function diagnose(reply: ApiReply): Failure | undefined {
  const envelope = Envelope.safeParse(reply.json).data;
  const code = envelope?.code ?? envelope?.msgCode;
  if (!envelope || code === undefined || code === "0") return undefined;
  const isKnown = MEANINGS.some(({ codes }) => codes.includes(code));
  if (reply.status === 429 || (reply.status >= 300 && !isKnown)) return undefined;
  return new Refusal(code, envelope.msg, envelope.trace_id ?? envelope.traceId);
}
