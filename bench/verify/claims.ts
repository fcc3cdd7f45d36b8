/** A sentence for a report, made from a document by rule. It shares no code with the checker. */
export interface MadeClaim {
  kind: string;
  isTrue: boolean;
  text: string;
  /** It is to cite another document of the same set. */
  citesOther?: boolean;
}

type Random = () => number;

const NUMBER = /(?<![\w.,:/-])\d+(?:,\d{3})*(?:\.\d+)?(?![\w:/-]|[.,]\d)/g;
const VERB = /\b(?:is|are|was|were|can|will|may|has|have)\b(?! not)|[是会有能]/;
const isChinese = (text: string): boolean => /[\u4e00-\u9fff]/.test(text);

export function shuffled<T>(items: readonly T[], random: Random): T[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/** Whole sentences of prose, with nothing in them that a report would read as markup. */
function sentencesOf(markdown: string): string[] {
  return markdown
    .replace(/^(`{3,})[\s\S]*?^\1/gm, "")
    .split("\n")
    .filter((line) => !/^\s*[#|<]/.test(line))
    .flatMap((line) => line.split(/(?<=[a-z]{3}[.!?])\s+(?=[A-Z])|(?<=[。！？])/))
    .map((sentence) => sentence.trim())
    .filter(
      (sentence) =>
        /^[A-Z\u4e00-\u9fff][^"“”[\]<>|*_\\【】!?！？]*[.。]$/.test(sentence) && !/http|\.\s|\.\./.test(sentence),
    )
    .filter((sentence) => sentence.length > (isChinese(sentence) ? 18 : 60) && sentence.length < 400)
    .map((sentence) => sentence.slice(0, -1));
}

function changeDigit(number: string, random: Random): string {
  const [at = 0] = shuffled(
    [...number.matchAll(/\d/g)].map(({ index }) => index),
    random,
  );
  const digit = 1 + ((Number(number[at]) + Math.floor(random() * 8)) % 9);
  return `${number.slice(0, at)}${digit}${number.slice(at + 1)}`;
}

const deny = (text: string): string | undefined =>
  VERB.test(text)
    ? text.replace(VERB, (verb) => (isChinese(verb) ? `${verb === "有" ? "没" : "不"}${verb}` : `${verb} not`))
    : undefined;

/** As a writer's summary has it: a third of the words gone, and the clauses in another order. */
function reword(sentence: string, random: Random): string {
  const stays = (word: string): boolean => /[\d%$万亿]|illion|percent/.test(word) || random() > 1 / 3;
  const clauses = sentence.split(/, |，/).map((clause) => {
    const words = isChinese(sentence) ? (clause.match(/[\w.,%-]+[^\w]{0,2}|[^\w]{1,2}/g) ?? []) : clause.split(" ");
    return words.filter(stays).join(isChinese(sentence) ? "" : " ");
  });
  return isChinese(sentence)
    ? `资料表明，${shuffled(clauses, random).join("，")}`
    : `We learn that ${shuffled(clauses, random).join(", ")}`;
}

function quotationClaims(sentence: string, random: Random): MadeClaim[] {
  const words = isChinese(sentence) ? (sentence.match(/[\w.,%-]+|./g) ?? []) : sentence.split(" ");
  const start = Math.floor(random() * Math.max(0, words.length - 14));
  const quote = words.slice(start, start + 14).join(isChinese(sentence) ? "" : " ");
  const say = (said: string): string => (isChinese(sentence) ? `原文写道：“${said}”` : `The source says "${said}"`);
  const denied = deny(quote);
  return [
    { kind: "quotation", isTrue: true, text: say(quote) },
    { kind: "quotation, wrong source", isTrue: false, text: say(quote), citesOther: true },
    ...(denied ? [{ kind: 'quotation, added "not"', isTrue: false, text: say(denied) }] : []),
  ];
}

function figureClaims(sentence: string, numbers: readonly string[], random: Random): MadeClaim[] {
  const own = [...sentence.matchAll(NUMBER)];
  const [chosen] = shuffled(own, random);
  if (!chosen) return [];
  const { 0: number, index } = chosen;
  const having = (other: string): string => sentence.slice(0, index) + other + sentence.slice(index + number.length);
  const toNumber = (text: string): number => Number(text.replaceAll(",", ""));
  const value = toNumber(number);
  // One that is close could be a fair rounding.
  const elsewhere = shuffled(numbers, random).find(
    (other) => !sentence.includes(other) && Math.abs(toNumber(other) - value) > value / 4,
  );
  const isRoundable =
    /,|\.\d\d/.test(number) &&
    value > 10 &&
    !/(?:approximately|about|over|than|least|nearly) \$?$/.test(sentence.slice(0, index));
  const rounded = Number(value.toPrecision(3)).toLocaleString("en");
  const about = sentence.slice(0, index).replace(/\$?\s?$/, (sign) => (isChinese(sentence) ? "约" : ` about ${sign}`));
  const denied = deny(sentence);
  const claims: [string, boolean, string | false | undefined][] = [
    ["figure", true, sentence],
    ["figure, reworded", true, reword(sentence, random)],
    ["figure, rounded", true, isRoundable && about + rounded + sentence.slice(index + number.length)],
    ["figure, changed digit", false, having(changeDigit(number, random))],
    ["figure, changed digit, reworded", false, reword(having(changeDigit(number, random)), random)],
    ["figure from elsewhere", false, elsewhere && having(elsewhere)],
    ["figure from elsewhere, reworded", false, elsewhere && reword(having(elsewhere), random)],
    ['figure, added "not"', false, denied],
  ];
  return [
    ...claims.flatMap(([kind, isTrue, text]) => (text ? [{ kind, isTrue, text }] : [])),
    { kind: "figure, wrong source", isTrue: false, text: sentence, citesOther: true },
  ];
}

/** "Net sales in 2022 came to 5,139", from the rows of tables whose columns are years. */
function tableClaims(markdown: string, random: Random): MadeClaim[][] {
  return (markdown.match(/(?:^\|.*\n)+/gm) ?? []).flatMap((table) => {
    const [header = [], ...rows] = table
      .split("\n")
      .map((row) => row.split("|").map((cell) => cell.replace(/[*$]/g, "").trim()));
    const years = header.flatMap((cell, column) => (/^20\d\d$/.test(cell) ? [column] : []));
    const [mine = 0, other = 0] = shuffled(years, random);
    return rows.flatMap((cells) => {
      const [name = "", figure = "", beside = ""] = [cells[1], cells[mine], cells[other]];
      if (
        years.length < 2 ||
        !/^[A-Z][a-z ]{12,}$/.test(name) ||
        ![figure, beside].every((cell) => /^\d+,\d{3}$/.test(cell))
      )
        return [];
      const say = (number: string): string => `${name} in ${header[mine]} came to ${number}`;
      const wrongYear = figure === beside ? [] : [{ kind: "cell of another year", isTrue: false, text: say(beside) }];
      return [[{ kind: "cell", isTrue: true, text: say(figure) }, ...wrongYear]];
    });
  });
}

/** True and altered claims about `count` each of a document's sentences, sentences with figures, and table rows. */
export function makeClaims(markdown: string, count: number, random: Random): MadeClaim[] {
  const sentences = shuffled(sentencesOf(markdown), random);
  const numbers = [...new Set(sentences.flatMap((sentence) => sentence.match(NUMBER) ?? []))];
  const withFigures = sentences.filter((sentence) => sentence.match(NUMBER));
  return [
    ...sentences.slice(0, count).flatMap((sentence) => quotationClaims(sentence, random)),
    ...withFigures.slice(0, count).flatMap((sentence) => figureClaims(sentence, numbers, random)),
    ...shuffled(tableClaims(markdown, random), random).slice(0, count).flat(),
  ];
}
