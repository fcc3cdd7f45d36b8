import { stem, termSet } from "../../../../shared/text/terms.ts";

/** Other words for what a figure counts or measures. A word may be in several groups. */
const KINDRED = `
  people users customers subscribers members visitors clients accounts; people residents inhabitants population citizens
  people participants patients subjects respondents adults volunteers; people students pupils graduates
  people employees employs staff workers workforce headcount jobs layoffs personnel; women female; men male
  vehicles cars; stores shops outlets locations sites branches; samples examples instances items; units copies devices
  long length span; tall high height; deep depth; wide width; weighs weight mass heavy; range distance; screen display
  died deaths killed dead fatalities; cost price bill charge spent; survey poll; supported backed favoured approved
  opposed against; uptime availability sla; limited exceed capped maximum; hp horsepower; founded established created
  released shipped launched published; raised funding round; enrolled included recruited; lasts takes duration life
  员工 职工 雇员; 用户 客户; 营收 收入 销售额; 利润 盈利; 车站 站; 价格 售价 票价`;

/** What is said of one figure cannot be two of a row. Each side lists its words. */
const CONTRASTS = `
  revenue sales turnover 营收 收入 / profit earnings income 利润 盈利 / loss 亏损 / debt 负债
  minimum min least 最低 最小 最少 / maximum max longest largest 最高 最大 最多 / average mean 平均 / median 中位
  women female 女性 / men male 男性
  imports 进口 / exports 出口
  supported backed favoured approved 支持 赞成 / opposed against 反对
  killed died deaths dead 死亡 遇难 / injured wounded 受伤
  hourly / daily 每天 每日 / weekly 每周 / monthly 每月 / quarterly / yearly annual annually 每年`;

const wordsIn = (list: string): string[] => list.trim().split(" ");
const GROUPS = KINDRED.split(/[;\n]/)
  .map(wordsIn)
  .map((words) => ({ words, stems: new Set(words.map(stem)) }));
const ROWS = CONTRASTS.split("\n").map((row) => row.split("/").map(wordsIn));

export function kindredOf(word: string): string[] {
  const own = stem(word);
  return GROUPS.flatMap(({ words, stems }) => (stems.has(own) ? words : []));
}

/** A word of a claim and its opposite in the source, when neither text has the other's. */
export function contrastOf(ours: string, theirs: string, setting: string): [ours: string, theirs: string] | undefined {
  const [own, other, around] = [ours, theirs, `${theirs} ${setting}`].map(termSet);
  const wordIn = (terms: Set<string> | undefined, side: readonly string[]): string | undefined =>
    side.find((word) => terms?.has(stem(word)));
  for (const sides of ROWS) {
    const said = sides.filter((side) => wordIn(own, side));
    if (said.some((side) => wordIn(around, side))) continue;
    const [a, b] = [wordIn(own, said.flat()), wordIn(other, sides.flat())];
    if (a && b) return [a, b];
  }
  return undefined;
}
