const COMPARISON_LEAD =
  /^(?:(?:what(?: is|'s| are) )?(?:the )?differences? between|compar(?:e|ing|ison of)|which is \w+[,:]?|should i (?:use|choose|learn|pick)|对比一?下?|比较一?下?|[选学用买](?= ))\s?/i;
const COMPARISON_TAIL =
  /(?: (?:for|in|on|which|comparison|performance|benchmarks?|latest|differences?|20\d\d)\b|[:：?？]|(?:之间)?[的有]?(?:什么|啥|何)?(?:性能|最新)?(?:区别|差[别异]|不同|异同|对比|比较|优劣|优缺点)|哪|怎么选|如何选|选哪|谁更).*$/i;
const VERSUS = / (?:vs\.?|versus|v|compared (?:to|with)) (?!code\b)|(?<=[^ -~]) ?vs\.? ?|(?<![a-z])vs(?=[^ -~])/i;
const CONJUNCTION = / (?:and|or|with|(?<!alternatives? )to) |还是|[和与跟]/i;

/** The things that a comparison weighs: "Bun vs Deno performance" has Bun and Deno. */
export function sidesOf(query: string): string[] {
  const text = query.replace(COMPARISON_LEAD, "");
  const parts = text.split(VERSUS.test(text) ? VERSUS : CONJUNCTION);
  if (parts.length < 2) return [];
  const sides = parts.flatMap((part) => part.replace(COMPARISON_TAIL, "").split(/[,，、]/)).map((side) => side.trim());
  return sides.filter(Boolean);
}

const NAME_THEN_REST = /^((?:[A-Z\d.]\S* )*[A-Z\d.]\S*|[!-~]+?)(?: |(?=[^ -~]))(?![A-Z\d])(.+)$/;
/** Words that ask for the comparison itself, and say nothing of its aspect. */
const ASKING =
  /[:：?？,，]|\b(?:comparison|differences?|which is (?:better|best))\b|(?:之间)?[的有]?(?:什么|啥|何)?(?:区别|差[别异]|不同|异同|对比|比较|优劣|优缺点)|哪一?[个款种家]?(?:更?好|更|比较好?)?|怎么选|如何选|选哪个?|谁更/gi;

/** One word, or words that all start with a capital. Other phrases, and long Chinese ones, may hide the aspect. */
function isName(side: string): boolean {
  return /^(?:[!-~]+|[^ -~]{1,4}|[A-Z\d.]\S*(?: [A-Z\d.]\S*)+)$/.test(side);
}

/**
 * The compared things and what they are compared in: "Bun vs Deno startup time" has Bun, Deno and "startup time".
 * Undefined when it is not clear where a name ends.
 */
export function comparisonOf(query: string): { names: string[]; aspect: string } | undefined {
  const sides = sidesOf(query);
  const last = sides.at(-1) ?? "";
  const [, head, rest = ""] = (isName(last) ? undefined : NAME_THEN_REST.exec(last)) ?? [];
  // In "flutter vs react native", the one word left over may be part of the name.
  const isClear = head !== undefined && (/^[A-Z]/.test(head) || /[^!-~]/.test(rest));
  const names = [...sides.slice(0, -1), isClear ? head : last];
  const [firstSize = 0, ...sizes] = names.map((name) => name.match(/vs code\b|[!-~]+|[^ -~]/gi)?.length ?? 0);
  if (names.length < 2 || !names.every(isName) || (sizes.at(-1) ?? 0) > firstSize + 1) return undefined;
  // In "Rust Rc vs Arc", what makes the first name longer may be the subject of all.
  if (sizes.some((size) => size < firstSize)) return undefined;
  // In "Python 3.12 vs 3.13" the second name is not whole.
  if (/^which is (?!better|best)/i.test(query) || /^v?[\d.]+$/.test(names.at(-1) ?? "")) return undefined;
  const words = names.reduce((text, name) => text.replace(name, "\n"), query.replace(COMPARISON_LEAD, ""));
  const between = words.split("\n").slice(1, -1);
  if (
    between.some((link) =>
      link
        .replace(VERSUS, "")
        .replace(CONJUNCTION, "")
        .replace(/[\s,，、]|vs\.?/gi, ""),
    )
  )
    return undefined;
  const aspect = words.slice(words.lastIndexOf("\n") + 1).replace(ASKING, " ");
  return { names, aspect: aspect.replace(/\s+/g, " ").trim() };
}
