export interface Unit {
  /** Units of one dimension convert into each other by their sizes. */
  dimension: string;
  size: number;
}

const DAY = 86_400;
const ROWS: readonly [dimension: string, size: number, spellings: string][] = [
  ["percent", 1, "%|percent|per cent|pct|percentage point|个百分点|百分点"],
  ["percent", 0.01, "basis point|bp|个基点"],
  ["time", 1e-9, "ns|nanosecond|纳秒"],
  ["time", 1e-6, "µs|μs|microsecond|微秒"],
  ["time", 1e-3, "ms|millisecond|毫秒"],
  ["time", 1, "s|sec|second|秒"],
  ["time", 60, "min|minute|分钟"],
  ["time", 3600, "h|hr|hour|小时|个小时"],
  ["time", DAY, "day|天"],
  ["time", 7 * DAY, "week|周|个星期"],
  ["time", 30 * DAY, "month|个月"],
  ["time", 360 * DAY, "year|年"],
  ["bytes", 1, "byte|字节"],
  ["bytes", 1024, "kb|kib|kilobyte"],
  ["bytes", 1024 ** 2, "mb|mib|megabyte"],
  ["bytes", 1024 ** 3, "gb|gib|gigabyte"],
  ["bytes", 1024 ** 4, "tb|tib|terabyte"],
  ["length", 1e-3, "mm|millimetre|millimeter|毫米"],
  ["length", 0.01, "cm|centimetre|centimeter|厘米"],
  ["length", 1, "m|metre|meter|米"],
  ["length", 1000, "km|kilometre|kilometer|公里|千米"],
  ["length", 0.0254, "inch|inches|英寸"],
  ["length", 0.3048, "ft|foot|feet|英尺"],
  ["length", 1609.344, "mile|英里"],
  ["mass", 1e-3, "mg|milligram|毫克"],
  ["mass", 1, "g|gram|克"],
  ["mass", 1000, "kg|kilogram|公斤|千克"],
  ["mass", 1e6, "ton|tonne|吨"],
  ["mass", 453.592, "lb|lbs|磅"],
  ["celsius", 1, "°c|℃|degrees celsius|摄氏度"],
  ["fahrenheit", 1, "°f|℉|degrees fahrenheit|华氏度"],
  ["power", 1, "w|watt|瓦"],
  ["power", 1e3, "kw|kilowatt|千瓦"],
  ["power", 1e6, "mw|megawatt|兆瓦"],
  ["power", 1e9, "gw|gigawatt|吉瓦"],
  ["energy", 1, "kwh|千瓦时"],
  ["energy", 1e3, "mwh"],
  ["energy", 1e6, "gwh"],
  ["frequency", 1, "hz"],
  ["frequency", 1e6, "mhz"],
  ["frequency", 1e9, "ghz"],
  ["dollars", 1, "$|usd|dollar|美元"],
  ["euros", 1, "€|eur|euro|欧元"],
  ["sterling", 1, "£|gbp|英镑"],
  ["rupees", 1, "₹|rs|inr|rupee"],
  // One sign serves both.
  ["yuan or yen", 1, "¥|￥|rmb|cny|yuan|yen|元|日元"],
];
const UNITS = new Map(
  ROWS.flatMap(([dimension, size, spellings]) =>
    spellings.split("|").map((name) => [name, { dimension, size }] as const),
  ),
);

const SCALES = new Map(
  Object.entries({
    1e2: "hundred 百",
    1e3: "thousand k 千",
    1e4: "万 萬",
    1e6: "million m mn mln millionen millones mio. mio 百万",
    1e7: "千万",
    1e8: "亿 億",
    1e9: "billion b bn bln milliard milliarden mrd. mrd",
    1e12: "trillion t tn 万亿",
  }).flatMap(([size, names]) => names.split(" ").map((name) => [name, Number(size)] as const)),
);

/** Longest first, and a word only where it ends. */
function patternOf(names: Iterable<string>, plural: string): string {
  return [...names]
    .sort((a, b) => b.length - a.length)
    .map((name) =>
      /[a-z]$/.test(name) ? `${name}${name.length > 2 ? plural : ""}(?![a-z])` : name.replace(/[$.]/, "\\$&"),
    )
    .join("|");
}

export const CURRENCY = String.raw`[$€£¥￥₹]|\b(?:USD|EUR|GBP|RMB|CNY|INR|Rs)`;
export const UNIT = patternOf(UNITS.keys(), "s?");
export const SCALE = `(?:${patternOf(SCALES.keys(), "s?")})(?![米克分瓦])`;

const singular = <T>(table: ReadonlyMap<string, T>, name = ""): T | undefined =>
  table.get(name.toLowerCase()) ?? table.get(name.toLowerCase().replace(/s$/, ""));

export const unitNamed = (name?: string): Unit | undefined => singular(UNITS, name);
export const scaleNamed = (name?: string): number | undefined => singular(SCALES, name);

const STATED_SCALE =
  /\bin (thousand|million|billion)s\b|\(\W{0,4}(thousand|million|billion)s\b|[:：(（]\s*(?:人民币)?\s*(千|万|百万|亿)/gi;

/** The scales that a caption or header gives the bare figures under it: "in millions", "单位：万元". */
export function statedScales(text: string): number[] {
  return [
    ...new Set([...text.matchAll(STATED_SCALE)].flatMap(([, ...names]) => scaleNamed(names.find(Boolean)) ?? [])),
  ];
}
