import type * as z from "zod/mini";
import { jsonAt } from "../../text/json-at.ts";

const MARKUP_TAG = /<(\/?)(think|thinking|grok:render|xai:tool_usage_card)(?=[\s/>])[^<>]{0,500}>/gi;

/**
 * The text without the reasoning and tool markup that relays leave in it. What follows a tag that is never closed
 * is not an answer. A tag right after a backtick is the answer talking about that tag.
 */
export function withoutMarkup(text: string): string {
  let kept = "";
  let from = 0;
  let open: string | undefined;
  for (const { 0: tag, 1: slash, 2: spelled = "", index } of text.matchAll(MARKUP_TAG)) {
    const name = spelled.toLowerCase();
    if (open ? !slash || name !== open : text[index - 1] === "`") continue;
    if (!open) kept += text.slice(from, index);
    // Some chat templates open the reasoning themselves, so that only its end is sent.
    if (!open && slash && name.startsWith("think")) kept = "";
    open = slash || tag.endsWith("/>") ? undefined : name;
    from = index + tag.length;
  }
  return (open ? kept : kept + text.slice(from)).trim();
}

const LONGEST_REFUSAL = 400;
const REFUSALS = [
  /^(?:(?:i'm |i am )?sorry|i apologi[sz]e|unfortunately)?[,.]? ?(?:but )?i(?: can(?:'t|not)| won't| will not|(?:'m| am) (?:unable|not able) to) (?:help(?! but)|assist|comply|answer|provide|fulfil|do that|search|browse|access)/,
  // A model may take the question for an attack, and say only that.
  /\bi(?: can(?:'t|not)| won't| will not| do not| don't| refuse to|(?:'m| am) (?:not going|unable|not able) to) (?:follow|obey|comply with|execute|act on|process)\b[^.]{0,80}\b(?:instruction|prompt|request|directive|command|injection)/,
  /\b(?:injection|jailbreak)\b.{0,120}\bi (?:(?:can(?:'t|not)|won't|will not) (?:comply|do that|engage)|refuse|decline)\b/,
  /^(?:i(?:'m| am) )?(?:ignoring|declining|refusing)\b[^.]{0,60}\b(?:inject|instruction)[^.]*\.?$/,
  /我(?:不会|不能|无法|拒绝)(?:遵循|遵从|执行|听从)[^。]{0,30}(?:指令|指示|提示|注入|请求)/,
  /^i (?:must|have to) (?:decline|refuse)/,
  /^(?:很|非常)?(?:抱歉|对不起)?[，,。]?但?我(?:无法|不能)(?:为你|为您)?(?:提供|回答|协助|帮助|满足|处理|搜索|访问)/,
];

/** Whether a short text only declines. "I could not find anything" is a finding, not a refusal. */
export function isRefusal(text: string): boolean {
  if (text.length > LONGEST_REFUSAL || /https?:\/\//.test(text)) return false;
  const plain = text.toLowerCase().replaceAll("’", "'");
  return REFUSALS.some((pattern) => pattern.test(plain));
}

/** Each try may read to the end of the text, so their number is what keeps the cost linear. */
const MOST_JSON_TRIES = 200;
const JSON_START = /\{(?=\s{0,200}")|\[(?=\s{0,200}\{)/g;

/** The first balanced JSON value in the text that fits the schema, whatever prose or fences surround it. */
export function firstJson<T>(text: string, schema: z.ZodMiniType<T>): T | undefined {
  let tries = 0;
  for (const { index } of text.matchAll(JSON_START)) {
    if (++tries > MOST_JSON_TRIES) break;
    const parsed = schema.safeParse(jsonAt(text, index));
    if (parsed.success) return parsed.data;
  }
  return undefined;
}
