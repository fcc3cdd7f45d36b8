import { languageOf } from "../../../shared/text/language.ts";
import type { SinkReason } from "./hit.ts";
import type { MergedPage } from "./pages.ts";

const DICTIONARY_HOST =
  /(?:^|\.)(?:dict|dictionary|thesaurus|wiktionary|merriam-webster|collinsdictionary|thefreedictionary|vocabulary|iciba|zdic|hanyu|hanyuguoxue|zidian|cidian)\./;
const DICTIONARY_TITLE =
  /definition (?:&|and) meaning|meaning in the .{1,30} dictionary|\bsynonyms (?:&|and) antonyms|^.{1,3}[（(](?:汉语文字|汉语汉字|汉字)[)）]|的(?:拼音|部首|笔顺|读音)|^.{1,5}的意思[,，_、 |-]|新华字典|汉语字典|汉语词典|康熙字典|汉典/i;
const WANTS_DICTIONARY =
  /\b(?:mean(?:s|ing)?|defin\w+|synonyms?|antonyms?|pronounc\w+|pronunciation|translat\w+|spell\w*|etymology|dictionary|stands? for|what(?: is|'s| are)|in (?:english|chinese))\b|意思|含义|释义|定义|解释|拼音|读音|怎么[读写念说]|[读念]什么|部首|笔[顺画]|[字词辞]典|翻译|[近反同]义词|成语|组词|造句|英[文语]|什么是|是什么/i;
const WEATHER_HOST = /(?:^|\.)(?:weather|accuweather|wunderground|tianqi\w*)\./;
const WEATHER_TITLE = /weather forecast|\b(?:\d+[- ]day|hourly) (?:weather|forecast)|天气预报|[天周日]天气/i;
const WANTS_WEATHER =
  /weather|forecast|temperature|\brain|\bsnow|storm|hurricane|typhoon|tornado|climate|humid|\bwind|\bheat|\bcold|flood|air quality|天气|气[温象候]|温度|预[报警]|[雨雪雾霾]|台风|降[温水]|[高低]温|寒潮|冷不冷|热不热|空气质量|穿什么/i;
const SPAM_TRADE =
  /casino|viagra|cialis|payday loans?|slot gacor|escorts?\b|(?:buy|cheap|free) backlinks|link (?:exchange|directory)|submit (?:your )?(?:url|link|site)|博彩|娱乐城|百家乐|六合彩|时时彩|彩票|棋牌|真人视讯|开户送|注册送|代开发票|友情链接|友链|自动收录|网址大全|站群|蜘蛛池/gi;

const MOST_LINKS = 5;

/** One term over and over with little else, or a title that is a list of search phrases. */
function isStuffed({ titleTerms, snippetTerms }: MergedPage): boolean {
  const repeats = (all: readonly string[], least: number, share: number, variety: number): boolean => {
    const terms = all.filter((term) => term.length > 1 && Number.isNaN(Number(term)));
    const counts = new Map<string, number>();
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
    const most = Math.max(0, ...counts.values());
    return most >= least && most >= terms.length * share && counts.size <= terms.length * variety;
  };
  return repeats(titleTerms, 5, 0.15, 0.65) || repeats(snippetTerms, 8, 0.2, 0.35);
}

function isLinkFarm({ title, snippet }: MergedPage, query: string): boolean {
  const links = snippet.match(/(?:https?:\/\/|www\.)[^\s,|)]+/g) ?? [];
  const sites = new Set(links.map((link) => link.replace(/^https?:\/\//, "").split("/")[0]));
  if (sites.size >= MOST_LINKS && links.join("").length > snippet.length * 0.6) return true;
  if (query.search(SPAM_TRADE) >= 0) return false;
  return new Set(`${title} ${snippet}`.toLowerCase().match(SPAM_TRADE)).size >= 3;
}

/** A query of one word may well want that word's entry, though not the entry for its first character. */
function wantsDictionary(query: string, title: string): boolean {
  return (
    WANTS_DICTIONARY.test(query) || (/^\S{4,}$/.test(query) && title.toLowerCase().startsWith(query.toLowerCase()))
  );
}

/** What the judge of junk knows about a page beyond its text. */
export interface JunkClues {
  /** All the queries, joined. */
  query: string;
  /** Whether its text or address holds any term of any query. */
  sharesTerm: boolean;
  authority: number;
}

const REFERENCE_AUTHORITY = 0.7;
const LEAST_TEXT = 20;

function topicFault(
  { title, snippet }: MergedPage,
  { query, sharesTerm, authority }: JunkClues,
): SinkReason | undefined {
  const text = `${title} ${snippet}`.trim();
  const found = languageOf(text);
  const asked = languageOf(query);
  if (!found || !asked) return undefined;
  const isForeign = found !== asked && !(asked === "zh" && found === "ja" && query.length <= 4);
  if (!isForeign) return sharesTerm ? undefined : "off_topic";
  // Technical writing is mostly in English, whatever language the question is in.
  if (found === "latin" && (sharesTerm || authority >= REFERENCE_AUTHORITY)) return undefined;
  if (text.length >= LEAST_TEXT) return "wrong_language";
  return sharesTerm ? undefined : "off_topic";
}

/** The reasons to rank a page after all others; none for a sound page. */
export function sinkReasons(page: MergedPage, evidence: JunkClues): SinkReason[] {
  const { host, title } = page;
  const { query } = evidence;
  const isDictionary = DICTIONARY_HOST.test(host) || DICTIONARY_TITLE.test(title);
  const isWeather = WEATHER_HOST.test(host) || WEATHER_TITLE.test(title);
  const reasons: (SinkReason | false | undefined)[] = [
    topicFault(page, evidence),
    isStuffed(page) && "keyword_stuffing",
    isLinkFarm(page, query) && "link_farm",
    isDictionary && !wantsDictionary(query, title) && "dictionary",
    isWeather && !WANTS_WEATHER.test(query) && "weather",
  ];
  return reasons.filter((reason) => typeof reason === "string");
}
