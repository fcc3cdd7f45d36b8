import { isSignature } from "../markdown/entries.ts";
import { isManyLined } from "../markdown/table.ts";
import { childElements, classMatches, find, HEADINGS } from "../tree.ts";
import { findMainBox } from "./consensus.ts";
import { share } from "./counts.ts";
import { between } from "./features.ts";
import { HINTS } from "./hints.ts";
import { contains, type ElementBox, type TextBlock } from "./layout.ts";
import { dropRepeats } from "./repeats.ts";
import type { Opinion } from "./score.ts";
import { type BoxPlace, type PageSurvey, type Path, placeAt, runningTotals } from "./survey.ts";

export interface MainContent {
  /** By block index. */
  kept: boolean[];
  /** The F1 score that this choice can expect if the model's probabilities are right. */
  confidence: number;
}

/** Blocks that the model is this sure about stay out, whatever their surroundings. */
const HOPELESS = 0.03;
/** Above this, the company that a block keeps is enough to save it. */
const DOUBTFUL = 0.1;
const BRIEF_PAGE_CHARS = 400;
const MAX_NAME_CHARS = 60;
const COPY_LABEL = /^(?:copy(?: code(?: block)?| to clipboard)?|copied!?|复制(?:代码)?)$/i;
const VERSION_NOTE = /^(?:version(?:added|changed|removed)|deprecated(?:-removed)?|api_metadata|api_stability\b.*)$/;
const CONTENTS = /(?:^|[\s_-])(?:toc|contents)(?:$|[\s_-])/i;
const MIN_CONTENTS = 4;
const FOLDED = HINTS.indexOf("folded");
const SIDEBAR = HINTS.indexOf("sidebar");
const FOOTER = HINTS.indexOf("footer");
const MAIN = HINTS.indexOf("main");
const CHROME = (
  [
    "navigation",
    "header",
    "footer",
    "sidebar",
    "overlay",
    "advert",
    "signUp",
    "comment",
    "related",
    "sharing",
    "form",
  ] as const
).map((hint) => HINTS.indexOf(hint));
const LEADS_AWAY = (["contents", "breadcrumb", "paging", "button"] as const).map((hint) => HINTS.indexOf(hint));
const AUTHOR = HINTS.indexOf("author");

/** Keeps the likeliest blocks for as long as that raises the expected F1, so an unsure page gives more, not nothing. */
function likeliest({ blocks }: PageSurvey, scores: number[]): MainContent {
  const ranked = blocks.map(({ index, counts }) => ({ score: scores[index] ?? 0, chars: counts.chars }));
  ranked.sort((a, b) => b.score - a.score);
  const wanted = ranked.reduce((sum, { score, chars }) => sum + score * chars, 0);
  let [right, given, confidence, threshold] = [0, 0, 0, 0];
  for (const { score, chars } of ranked) {
    right += score * chars;
    given += chars;
    const expected = (2 * right) / (given + wanted);
    if (expected > confidence) [confidence, threshold] = [expected, score];
  }
  return { kept: scores.map((score) => score >= threshold), confidence };
}

function keptShare(page: PageSurvey, keptBefore: Float64Array, box: ElementBox): number {
  return share(between(keptBefore, box.first, box.end), between(page.charsBefore, box.first, box.end));
}

function keptTotals(page: PageSurvey, kept: boolean[]): Float64Array {
  return runningTotals(page.blocks, (block) => (kept[block.index] ? block.counts.chars : 0));
}

/** A short line between two kept paragraphs of the same parent belongs to their text. */
function fillGaps({ blocks }: PageSurvey, scores: number[], kept: boolean[]): void {
  const spans = new Map<ElementBox | undefined, { first: number; last: number }>();
  for (const { index, container, counts } of blocks) {
    if (!kept[index] || counts.proseChars === 0) continue;
    spans.set(container.parent, { first: spans.get(container.parent)?.first ?? index, last: index });
  }
  for (const { index, container } of blocks) {
    const span = spans.get(container.parent);
    if (span && index > span.first && index < span.last) kept[index] ||= (scores[index] ?? 0) > DOUBTFUL;
  }
}

/** Replies look like the comments under an article, so the model doubts them. In a thread each keeps its likeliest text. */
function keepThread(page: PageSurvey, scores: number[], kept: boolean[]): void {
  const keptBefore = keptTotals(page, kept);
  const texts = new Map<BoxPlace, TextBlock[]>();
  for (const block of page.blocks) {
    const { post, hinted } = placeAt(page, block.box);
    // A sidebar's "recent activity" is made of posts too.
    const sidebar = hinted[SIDEBAR];
    if (sidebar && keptShare(page, keptBefore, sidebar) === 0) continue;
    const { datelines, linkChars, chars } = block.counts;
    const isLabel = datelines > 0 || linkChars > chars / 2;
    if (post && !isLabel && !texts.get(post)?.push(block)) texts.set(post, [block]);
  }
  for (const blocks of texts.values()) {
    const top = blocks.reduce((most, { index }) => Math.max(most, scores[index] ?? 0), 0);
    if (top > DOUBTFUL) for (const { index } of blocks) kept[index] ||= (scores[index] ?? 0) >= 0.8 * top;
  }
  const { headline } = page;
  if (headline) kept[headline.index] ||= (scores[headline.index] ?? 0) > HOPELESS;
}

/** In a manual a lost entry costs more than a stray line, so doubtful text stays if it is within the main container. */
function keepManual(page: PageSurvey, scores: number[], kept: boolean[]): void {
  const mainBox = findMainBox(page, keptTotals(page, kept));
  const { first, end } = placeAt(page, mainBox).hinted[MAIN] ?? mainBox;
  for (const { index, counts } of page.blocks.slice(first, end)) {
    kept[index] ||= counts.linkChars <= counts.chars / 2 && (scores[index] ?? 0) > DOUBTFUL;
  }
  // A type, a "See also" or a list of further reading is mostly links, and stands amid the text.
  const [from, to] = [kept.indexOf(true, first), kept.lastIndexOf(true, end - 1)];
  for (const { index, box, container, href } of page.blocks.slice(Math.max(0, from), to)) {
    const isAside = [...CHROME, ...LEADS_AWAY].some(
      (hint) => (placeAt(page, box).hinted[hint]?.depth ?? 0) > mainBox.depth,
    );
    const isItem = container.node.tag === "li" && !href?.startsWith("#");
    kept[index] ||= !isAside && (isItem || /^(?:p|dd|h[1-6])$/.test(container.node.tag));
  }
  if (page.headline?.container.node.tag === "h1" && page.headline.index >= first) kept[page.headline.index] = true;
}

function isChrome(page: PageSurvey, box: ElementBox): boolean {
  return CHROME.some((hint) => placeAt(page, box).hinted[hint]);
}

/** A page that is nearly all content has no template to strip, so a short paragraph on it is content too. */
function keepPlainPage(page: PageSurvey, kept: boolean[]): void {
  if (keptShare(page, keptTotals(page, kept), page.root) < 0.9) return;
  for (const { index, box, container, counts } of page.blocks) {
    const isBare = container.node.tag === "p" && container.node.attrs.class === undefined && counts.linkChars === 0;
    kept[index] ||= isBare && !isChrome(page, box);
  }
}

/** On a page with next to no text, the longest is the footer's. All that stands outside the template is its content. */
function keepBriefPage(page: PageSurvey, kept: boolean[]): void {
  const charsOf = (blocks: TextBlock[]): number => blocks.reduce((sum, { counts }) => sum + counts.chars, 0);
  const chosen = page.blocks.filter(({ index }) => kept[index]);
  const footer = chosen.filter(
    ({ box }) => (placeAt(page, box).hinted[FOOTER]?.first ?? 0) > (page.headline?.index ?? 0),
  );
  if (charsOf(chosen) > 2 * BRIEF_PAGE_CHARS || charsOf(footer) <= 0.3 * charsOf(chosen)) return;
  const own = page.blocks.filter(
    ({ box, container, counts }) =>
      container.node.tag === "h1" || (counts.linkChars <= counts.chars / 2 && !isChrome(page, box)),
  );
  if (own.length === 0 || charsOf(own) > BRIEF_PAGE_CHARS) return;
  for (const { index } of footer) kept[index] = false;
  for (const { index } of own) kept[index] = true;
}

/** A brief reply such as "That worked" stays if the other posts' text in the same place does. */
function keepBriefReplies(page: PageSurvey, scores: number[], kept: boolean[]): void {
  const inPosts = page.blocks.filter((block) => placeAt(page, block.box).post);
  const keptChars = new Map<Path, number>();
  for (const { index, box, counts } of inPosts) {
    const { path } = placeAt(page, box);
    if (kept[index]) keptChars.set(path, (keptChars.get(path) ?? 0) + counts.chars);
  }
  for (const { index, box } of inPosts) {
    const { path } = placeAt(page, box);
    kept[index] ||= (keptChars.get(path) ?? 0) > 0.4 * path.counts.chars && (scores[index] ?? 0) > DOUBTFUL;
  }
}

/** The list that a block is an item of, looking through one paragraph inside the item. */
function listOf({ container }: TextBlock): ElementBox | undefined {
  const item = container.node.tag === "p" ? container.parent : container;
  return item && ["li", "dt", "dd"].includes(item.node.tag) ? item.parent : undefined;
}

/** Word overlap, which the model learns from, hardly notices a lost heading, list item, tab or code block. A reader does. */
function keepStructure(page: PageSurvey, { scores, kind }: Opinion, kept: boolean[]): void {
  const isManual = kind === "documentation";
  const keptBefore = keptTotals(page, kept);
  const mainBox = findMainBox(page, keptBefore);
  const isNear = (from: number, to: number): boolean => between(keptBefore, from, to) > 0;
  for (const block of page.blocks.toReversed()) {
    const { index, container, counts } = block;
    if (kept[index]) continue;
    const { tag } = container.node;
    const isInside = contains(mainBox, block) && isNear(index - 4, index);
    const isLinks = counts.linkChars > counts.chars / 2;
    if (tag === "pre" || (tag === "table" && find(container.node, isManyLined)))
      kept[index] = isInside || isNear(index - 2, index + 3);
    // Without its term, a definition would pass for part of the one before.
    else if (tag === "dt" && kept[index + 1]) kept[index] = true;
    else if ((scores[index] ?? 0) < HOPELESS) continue;
    else if (tag === "table") kept[index] = isInside && !isLinks;
    else if (HEADINGS.has(tag)) kept[index] = (isInside || (isManual && !isLinks)) && kept[index + 1] === true;
    else {
      const fold = isLinks ? undefined : placeAt(page, block.box).hinted[FOLDED];
      const group = listOf(block) ?? fold?.parent;
      kept[index] = group !== undefined && keptShare(page, keptBefore, group) > 0.7;
    }
  }
}

/** An entry, a summary of members or a note on versions is often brief and full of links, but no template has one. Each stays whole. */
function keepEntries({ boxes }: PageSurvey, kept: boolean[]): void {
  let covered = 0;
  for (const { node, first, end } of boxes) {
    const isEntry =
      node.tag === "dl" || (node.tag === "section" && end - first <= 2)
        ? childElements(node).some(isSignature)
        : HEADINGS.has(node.tag) && isSignature(node);
    if (
      first < covered ||
      first >= end ||
      !(isEntry || node.attrs.isSummary !== undefined || classMatches(node, VERSION_NOTE))
    )
      continue;
    kept.fill(true, first, end);
    covered = end;
  }
}

/** A page's table of its own contents repeats its headings at great length, and `--outline` gives the same. */
function dropContents(page: PageSurvey, kept: boolean[]): void {
  const titles = page.blocks.filter(({ container }) => HEADINGS.has(container.node.tag));
  const headings = new Set(titles.map(({ text }) => text));
  const ids = new Set(titles.flatMap(({ container: { node } }) => (node.attrs.id ? `#${node.attrs.id}` : [])));
  for (const { node, parent, first, end } of page.boxes) {
    // DocBook's Prev and Next are a table, which passes for data on a short page.
    if (classMatches(node, /^nav(?:header|footer)$/) && end - first < page.blocks.length) kept.fill(false, first, end);
    if (end - first < MIN_CONTENTS || !CONTENTS.test(`${node.attrs.id} ${node.attrs.class}`)) continue;
    const blocks = page.blocks.slice(first, end);
    const own = blocks.filter(({ href, text }) => href?.includes("#") && (headings.has(text) || ids.has(href)));
    const isOnlyLinks = blocks.every(({ counts }) => counts.proseChars === 0);
    if (!isOnlyLinks || own.length <= 0.7 * blocks.length) continue;
    const title = page.blocks[first - 1];
    const isOwnTitle =
      title &&
      /^h[2-6]$/.test(title.container.node.tag) &&
      title.container.parent === parent &&
      parent?.first === title.index;
    kept.fill(false, isOwnTitle && !ids.has(`#${title.container.node.attrs.id}`) ? first - 1 : first, end);
  }
}

function dropCopyLabels({ blocks }: PageSurvey, kept: boolean[]): void {
  for (const { index, container } of blocks) {
    if (container.node.tag !== "pre") continue;
    for (const near of [blocks[index - 1], blocks[index + 1]]) {
      if (
        near &&
        near.container.node.tag === "div" &&
        (COPY_LABEL.test(near.text) || near.text === container.node.attrs.language)
      )
        kept[near.index] = false;
    }
  }
}

function isName(page: PageSurvey, block: TextBlock): boolean {
  const { chars, profileLinks, digits } = block.counts;
  if (chars < 2 || chars > MAX_NAME_CHARS || digits === chars) return false;
  return profileLinks > 0 || (placeAt(page, block.box).hinted[AUTHOR]?.counts.chars ?? Infinity) <= MAX_NAME_CHARS;
}

/** A post is no evidence without its author. */
function keepAuthors(page: PageSurvey, kept: boolean[]): void {
  const keptBefore = keptTotals(page, kept);
  const signed = new Set<ElementBox>();
  for (const block of page.blocks) {
    const post = placeAt(page, block.box).post?.box;
    if (!post || signed.has(post) || !isName(page, block)) continue;
    signed.add(post);
    kept[block.index] ||= between(keptBefore, post.first, post.end) > 0;
  }
}

/** Turns the model's probabilities into a choice of blocks. A page with any text always keeps some. */
export function chooseBlocks(page: PageSurvey, opinion: Opinion): MainContent {
  const { scores, kind } = opinion;
  const choice = likeliest(page, scores);
  fillGaps(page, scores, choice.kept);
  if (kind === "forum") keepThread(page, scores, choice.kept);
  if (kind === "documentation") keepManual(page, scores, choice.kept);
  keepPlainPage(page, choice.kept);
  keepBriefPage(page, choice.kept);
  keepBriefReplies(page, scores, choice.kept);
  keepEntries(page, choice.kept);
  keepStructure(page, opinion, choice.kept);
  dropRepeats(page, opinion, choice.kept);
  dropContents(page, choice.kept);
  dropCopyLabels(page, choice.kept);
  keepAuthors(page, choice.kept);
  return choice;
}
