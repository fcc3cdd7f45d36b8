const COMPARISON_LEAD =
  /^(?:(?:what(?: is|'s| are) )?(?:the )?differences? between|compar(?:e|ing|ison of)|which is \w+[,:]?|should i (?:use|choose|learn|pick)|对比一?下?|比较一?下?|[选学用买](?= ))\s?/i;
const COMPARISON_TAIL =
  /(?: (?:for|in|on|which|comparison|performance|benchmarks?|latest|differences?|20\d\d)\b|[:：?？]|(?:之间)?[的有]?(?:什么|啥|何)?(?:性能|最新)?(?:区别|差[别异]|不同|异同|对比|比较|优劣|优缺点)|哪|怎么选|如何选|选哪|谁更).*$/i;
const VERSUS = / (?:vs\.?|versus|v|compared (?:to|with)) (?!code\b)|(?<=[^ -~]) ?vs\.? ?|(?<![a-z])vs(?=[^ -~])/i;
const CONJUNCTION = / (?:and|or|with|to) |还是|[和与跟]/i;

/** The things that a comparison weighs: "Bun vs Deno performance" has Bun and Deno. */
export function sidesOf(query: string): string[] {
  const text = query.replace(COMPARISON_LEAD, "");
  const parts = text.split(VERSUS.test(text) ? VERSUS : CONJUNCTION);
  if (parts.length < 2) return [];
  const sides = parts.flatMap((part) => part.replace(COMPARISON_TAIL, "").split(/[,，、]/)).map((side) => side.trim());
  return sides.filter(Boolean);
}
