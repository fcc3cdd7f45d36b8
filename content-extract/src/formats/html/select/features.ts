import { share } from "./counts.ts";
import { HINTS, type Hint } from "./hints.ts";
import { contains, type TextBlock } from "./layout.ts";
import { type BoxPlace, commonShare, overlap, type PageSurvey, placeAt } from "./survey.ts";

/** A block with what its features are read from. */
export interface BlockInPage {
  block: TextBlock;
  page: PageSurvey;
  place: BoxPlace;
  /** The four nearest ancestors that each add text; the outermost is repeated if there are fewer. */
  ancestors: BoxPlace[];
}

/** A named measurement. The trees only compare it with thresholds, so its scale does not matter. */
export type Feature<Input> = [name: string, measure: (input: Input) => number | boolean];

export const ANCESTORS = ["parent", "grandparent", "thirdAncestor", "fourthAncestor"];

export function subjectOf(block: TextBlock, page: PageSurvey): BlockInPage {
  const place = placeAt(page, block.box);
  let ancestor = place;
  const ancestors = ANCESTORS.map(() => {
    ancestor = ancestor.wider ?? ancestor;
    return ancestor;
  });
  return { block, page, place, ancestors };
}

export function named<Input>(measures: Record<string, Feature<Input>[1]>, prefix = ""): Feature<Input>[] {
  return Object.entries(measures).map(([name, measure]) => [prefix + name, measure]);
}

/** The sum over blocks `first` up to `end`, from running totals. */
export function between(totals: Float64Array, first: number, end: number): number {
  const last = totals.length - 1;
  return (totals[Math.max(0, Math.min(end, last))] ?? 0) - (totals[Math.max(0, Math.min(first, last))] ?? 0);
}

/** Of all the text that the page states as its own, the share in these blocks. */
function statedShare({ statedBefore }: PageSurvey, first: number, end: number): number {
  const total = between(statedBefore, 0, statedBefore.length);
  return total > 0 ? between(statedBefore, first, end) / total : -1;
}

function linkDensity({ linkChars, chars }: TextBlock["counts"]): number {
  return share(linkChars, chars);
}

function headingLevel(block: TextBlock | undefined): number {
  const tag = block?.container.node.tag ?? "";
  return tag.length === 2 && tag[0] === "h" ? 7 - (Number(tag[1]) || 7) : 0;
}

const TEXT = named<BlockInPage>({
  chars: ({ block }) => block.counts.chars,
  shareOfPage: ({ block, page }) => share(block.counts.chars, page.root.counts.chars),
  linkDensity: ({ block }) => linkDensity(block.counts),
  links: ({ block }) => block.counts.links,
  linksWithinPage: ({ block }) => block.href?.startsWith("#") ?? false,
  linksToProfile: ({ block }) => block.counts.profileLinks,
  linkLength: ({ block }) => block.href?.length ?? -1,
  strongShare: ({ block }) => share(block.counts.strongChars, block.counts.chars),
  emphasisShare: ({ block }) => share(block.counts.emphasisChars, block.counts.chars),
  digitShare: ({ block }) => share(block.counts.digits, block.counts.chars),
  capitalShare: ({ block }) => share(block.counts.capitals, block.counts.chars),
  commas: ({ block }) => block.counts.commas,
  stops: ({ block }) => block.counts.stops,
  endsSentence: ({ block }) => /[.!?。！？]["”’)]?$/.test(block.text.slice(-2)),
  endsWithColon: ({ block }) => /[:：]/.test(block.text.slice(-1)),
  isCutShort: ({ block }) => /(?:\.\.\.|…)\]?$/.test(block.text.slice(-4)),
  hasDate: ({ block }) => block.counts.datelines,
  hasPrice: ({ block }) => block.text.length < 100 && /[$€£¥₹] ?\d|\d ?€/.test(block.text),
  headingLevel: ({ block }) => headingLevel(block),
  isParagraph: ({ block }) => block.container.node.tag === "p",
  isListItem: ({ block }) => block.container.node.tag === "li",
  isDivision: ({ block }) => block.container.node.tag === "div",
  isCode: ({ block }) => block.container.node.tag === "pre",
  isTable: ({ block }) => block.container.node.tag === "table",
  hasClass: ({ block }) => block.container.node.attrs.class !== undefined,
  inlineDepth: ({ block }) => block.box.depth - block.container.depth,
  blocksInContainer: ({ block }) => block.container.counts.blocks,
  images: ({ block }) => block.container.images,
  copies: ({ block, page }) => page.copies.get(block.text)?.length ?? 1,
  isLaterCopy: ({ block, page }) => page.copies.get(block.text)?.[0] !== block,
  likeTitle: ({ block, page }) => overlap(page.terms[block.index], page.titleTerms),
  isStated: ({ block, page }) => between(page.statedBefore, block.index, block.index + 1) > 0,
  likeDescription: ({ block, page }) => overlap(page.terms[block.index], page.descriptionTerms),
});

const POSITION = named<BlockInPage>({
  depth: ({ block }) => block.container.depth,
  blockPosition: ({ block, page }) => block.index / page.blocks.length,
  textPosition: ({ block, page }) => share(between(page.charsBefore, 0, block.index), page.root.counts.chars),
  prosePosition: ({ block, page }) => share(between(page.proseBefore, 0, block.index), page.root.counts.proseChars),
  proseJustBefore: ({ block, page }) => between(page.proseBefore, block.index - 5, block.index),
  proseJustAfter: ({ block, page }) => between(page.proseBefore, block.index + 1, block.index + 6),
  shareOfStatedBefore: ({ block, page }) => statedShare(page, 0, block.index),
  isHeadline: ({ block, page }) => block === page.headline,
  blocksFromHeadline: ({ block, page }) => block.index - (page.headline?.index ?? 0),
  proseFromHeadline: ({ block, page }) => between(page.proseBefore, page.headline?.index ?? 0, block.index),
  sharedWithHeadline: ({ block, page }) => (page.headline ? commonShare(page, block.box, page.headline.box) : 2),
  inProseBox: ({ block, page }) => contains(page.proseBox, block),
  depthBelowProseBox: ({ block, page }) => block.container.depth - page.proseBox.depth,
  blocksAfterProseBox: ({ block, page }) => block.index - page.proseBox.end,
  blocksBeforeProseBox: ({ block, page }) => page.proseBox.first - block.index,
  sharedWithProseBox: ({ block, page }) => commonShare(page, block.box, page.proseBox),
  blocksFromHeading: ({ block, page }) => block.index - (page.headings[block.index]?.index ?? -1000),
  levelOfHeadingAbove: ({ block, page }) => headingLevel(page.headings[block.index]),
});

const REPETITION = named<BlockInPage>({
  "path.blocks": ({ place }) => place.path.counts.blocks,
  "path.shareOfPage": ({ place, page }) => share(place.path.counts.chars, page.root.counts.chars),
  "path.shareOfProse": ({ place, page }) => share(place.path.counts.proseChars, page.root.counts.proseChars),
  "path.charsPerBlock": ({ place }) => share(place.path.counts.chars, place.path.counts.blocks),
  "path.linkDensity": ({ place }) => linkDensity(place.path.counts),
  "item.siblings": ({ place }) => place.item?.siblings.count ?? 0,
  "item.isPost": ({ place }) => place.post !== undefined,
  "item.postsInThread": ({ place }) => place.post?.siblings.count ?? 0,
  "item.datelines": ({ place }) => place.item?.box.counts.datelines ?? -1,
  "item.turn": ({ place }) => place.item?.turn ?? -1,
  "item.chars": ({ place }) => place.item?.box.counts.chars ?? 0,
  "item.blocks": ({ place }) => place.item?.box.counts.blocks ?? 0,
  "item.images": ({ place }) => place.item?.box.images ?? -1,
  "item.linkDensity": ({ place }) => (place.item ? linkDensity(place.item.box.counts) : -1),
  "item.blocksBefore": ({ place, block }) => (place.item ? block.index - place.item.box.first : -1),
  "item.listShareOfPage": ({ place, page }) => share(place.item?.box.parent?.counts.chars ?? 0, page.root.counts.chars),
});

function ancestorFeatures(name: string, level: number): Feature<BlockInPage>[] {
  const measures = Object.entries<(ancestor: BoxPlace, subject: BlockInPage) => number>({
    chars: ({ box }) => box.counts.chars,
    shareOfPage: ({ box }, { page }) => share(box.counts.chars, page.root.counts.chars),
    shareOfProse: ({ box }, { page }) => share(box.counts.proseChars, page.root.counts.proseChars),
    proseDensity: ({ box }) => share(box.counts.proseChars, box.counts.chars),
    linkDensity: ({ box }) => linkDensity(box.counts),
    charsPerBlock: ({ box }) => share(box.counts.chars, box.counts.blocks),
    linkedHeadings: ({ box }) => share(box.counts.linkedHeadings, box.counts.blocks),
    likeTitle: ({ box }, { page }) => share(between(page.onTopicBefore, box.first, box.end), box.counts.chars),
    shareOfStated: ({ box }, { page }) => statedShare(page, box.first, box.end),
    imagesPerBlock: ({ box }) => share(box.images, box.counts.blocks),
    position: ({ box }, { block }) => share(block.index - box.first, box.counts.blocks - 1),
  });
  return measures.map(([key, measure]) => [
    `${name}.${key}`,
    (subject) => measure(subject.ancestors[level] ?? subject.place, subject),
  ]);
}

function neighbourFeatures(name: string, step: number): Feature<BlockInPage>[] {
  const measures = Object.entries<(neighbour: TextBlock, subject: BlockInPage) => number | boolean>({
    chars: ({ counts }) => counts.chars,
    linkDensity: ({ counts }) => linkDensity(counts),
    headingLevel,
    hasSamePath: ({ box }, { page, place }) => placeAt(page, box).path === place.path,
    sharedShare: ({ box }, { page, block }) => commonShare(page, box, block.box),
  });
  return measures.map(([key, measure]) => [
    `${name}.${key}`,
    (subject) => {
      const neighbour = subject.page.blocks[subject.block.index + step];
      return neighbour ? measure(neighbour, subject) : -1;
    },
  ]);
}

/** The share of the page in the nearest element with each hint: a "sidebar" around everything means little. */
const HINTED = HINTS.map(
  (hint, at): Feature<BlockInPage> => [
    `within.${hint}`,
    ({ place, page }) => (place.hinted[at]?.counts.chars ?? 2 * page.root.counts.chars) / page.root.counts.chars,
  ],
);

const DISCUSSION_URL = /forum|bbs|community\.|thread|topic|question|discuss|comments|\/t\//i;
const TELLING_HINTS: Hint[] = ["main", "articleTag", "article", "comment", "message", "product", "price", "card"];

/** These are the same for every block of a page. */
export const PAGE_FEATURES: Feature<PageSurvey>[] = named<PageSurvey>(
  {
    chars: ({ root }) => root.counts.chars,
    proseChars: ({ root }) => root.counts.proseChars,
    proseDensity: ({ root }) => share(root.counts.proseChars, root.counts.chars),
    linkDensity: ({ root }) => linkDensity(root.counts),
    isCjk: ({ root }) => root.counts.cjkChars > 0.3 * root.counts.chars,
    proseBoxShare: ({ root, proseBox }) => share(proseBox.counts.proseChars, root.counts.proseChars),
    declaresArticle: ({ declaredTypes }) => /article|blogposting/.test(declaredTypes),
    declaresNews: ({ declaredTypes }) => /newsarticle/.test(declaredTypes),
    declaresProduct: ({ declaredTypes }) => /product/.test(declaredTypes),
    declaresDiscussion: ({ declaredTypes }) => /discussion|qapage/.test(declaredTypes),
    urlSuggestsDiscussion: ({ host, urlPath }) => DISCUSSION_URL.test(host + urlPath),
    shareInPosts: ({ root, postChars }) => share(postChars, root.counts.chars),
    proseBeforePosts: ({ proseBefore, headline, firstPost }) =>
      firstPost ? between(proseBefore, headline?.index ?? 0, firstPost.first) : 1e6,
    profileLinks: ({ root }) => share(root.counts.profileLinks, root.counts.blocks),
    urlSuggestsList: ({ urlPath }) => /^\/$|collection|categor|\/shop|\/tags?\/|search/i.test(urlPath),
    urlHasDate: ({ urlPath }) => /\/20\d\d[/-]?\d/.test(urlPath),
    urlLength: ({ urlPath }) => urlPath.length,
    ...Object.fromEntries(
      TELLING_HINTS.map((hint) => [
        `shareWithin.${hint}`,
        (page: PageSurvey) => page.hintShares[HINTS.indexOf(hint)] ?? 0,
      ]),
    ),
  },
  "page.",
);

export const BLOCK_FEATURES: Feature<BlockInPage>[] = [
  ...TEXT,
  ...POSITION,
  ...REPETITION,
  ...ANCESTORS.flatMap(ancestorFeatures),
  ...neighbourFeatures("previous", -1),
  ...neighbourFeatures("next", 1),
  ...HINTED,
];
