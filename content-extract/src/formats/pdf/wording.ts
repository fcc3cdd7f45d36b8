import { withoutLinks } from "./links.ts";

const BULLETS = "•◦▪▫●○■□◆◇♦❖‣⁃∙·➢➤►▶▸✓✔";
export const BULLET = new RegExp(`^[${BULLETS.replace(/[□✓✔]/g, "")}]\\s?`);
/** The start of an item in a list. */
export const LIST_MARK = new RegExp(
  `^(?:[${BULLETS}]|(?:[-–*]|\\(?(?:\\d{1,2}|[a-z]|[ivx]{1,4})[.)]|\\[\\d{1,3}\\])(?: |$))`,
);
/** A list's or a footnote's mark, and no more. */
export const LONE_MARK = new RegExp(
  `^(?:[${BULLETS}*†‡o–-]{1,3}|\\(?(?:\\d{1,3}|[a-zA-Z]|[ivxIVX]{1,4})[.)]|\\[[\\d x]{1,3}\\])$`,
);
/** The dots that lead to a page number or a figure. */
export const LEADER = /(?:[.·] ?){5,}|…{2,}/g;
export const PAGE_REFERENCE = /^(?:(?:[A-Z]-)?\d{1,4}|[ivxlc]{1,6})$/;
export const CAPTION =
  /^(?:(?:fig(?:ure)?s?|tab(?:le)?|exhibit|chart|diagram|graph|photo|plate|listing|algorithm|abbildung|tabelle|tableau|tabla|figura)\b\.? ?(?:[A-Z]?[.-]?\d|[IVX]+\b)|[图表] ?\d|(?:sources?|notes?|资料来源|数据来源|来源|注|单位) ?[:：])/i;
/** "Figure 3 shows" opens a sentence. */
export const FIGURE_CAPTION =
  /^(?:(?:Fig(?:ure|ura)?|FIG(?:URE)?|Chart|Diagram|Graph|Abbildung)\.? ?[A-Z]?[.-]?\d+(?:[.-]\d+)*(?:[:|]| ?[–—]|\.? [\p{Lu}(]|\.?$)|图 ?\d+(?:[.-]\d+)*[ :：])/u;
/** In characters: text this long is no label of a chart. */
export const LONGEST_LABEL = 40;
export const NUMBERED_TITLE =
  /^(?:(?:\d{1,2}|[A-Z](?=\.\d))(?:\.\d{1,2}){0,4}\.? [\p{Lu}\p{Lo}]|[IVX]{1,4}\. \p{Lu}|第.{1,4}[章节]|[一二三四五六七八九十]{1,3}、)/u;
export const SENTENCE_END = /[.。!！?？:：;；]["”’)）]?(?:<sup>[^<]*<\/sup>|\d{1,3})?$/;
export const EQUATION_NUMBER = /^\(\d+(?:\.\d+)?[a-z]?\)$/;
export const MATHS = /[=∑∏∫≤≥≈∈∂√∀∃⊂⊆→⇒\ufdd1\u{1d400}-\u{1d7ff}]/u;

const AMOUNT =
  /^(?:[-−–+±~∼<>($€£¥ ]{0,5}\.?\d[\d.,' ]{0,24}(?:[eE][-+]?\d+)?[ )%xXkKMB*]{0,4}(?:bps|pts?)?|[$€£¥]? ?[—–-]{1,2} ?%?|n\/?[am]|[✓✔✗✘√])$/i;
/** As papers give them: with an error, a power of ten or stars, or as an interval. */
const MEASUREMENT =
  /^\ufdd1?(?:[*∗]{0,3}[-−+]?\d*\.?\d+%? ?(?:± ?\d|[×·] ?10|[_^]\{[-−+±]|\([-−+±]?\d*\.\d+%?\)$|[*∗†↑↓]+$)|[*∗]{1,3}[-−]?\d*\.\d+$|[[(][-−]?\d*\.\d+, ?[-−]?\d*\.\d+[\])]$)/;
const YEAR = /^(?:\d\d?, )?(?:19|20)\d\d$/;
const RANGE = /^(\D{0,2}\d[\d.,]* ?%?) [–−-] (.+)$/;

const MARKED = /[<\ufdd0\udbc0-\udbff]/;

/** The words alone, without links and raised marks. */
export const plain = (text: string): string =>
  MARKED.test(text) ? withoutLinks(text).replace(/<sup>[^<]*<\/sup>|<\/?sub>/g, "") : text;

/** A figure, a range, a measurement, a tick, or what stands for a missing one. A year is more often a column's name. */
export function isAmount(text: string): boolean {
  const bare = text.length < 60 ? plain(text) : "";
  if (AMOUNT.test(bare)) return !YEAR.test(bare);
  return MEASUREMENT.test(bare) || (RANGE.exec(bare)?.slice(1).every(isAmount) ?? false);
}

const SMALL_START = /^\ufdd0?\p{Ll}/u;
export const startsSmall = (text: string): boolean => SMALL_START.test(text);
