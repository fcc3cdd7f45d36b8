import { typeOf } from "../linked-data.ts";
import { parseUrl } from "../markdown/addresses.ts";
import type { Head } from "../metadata.ts";
import { HEADINGS } from "../tree.ts";
import { addCounts, noCounts, share, type TextCounts } from "./counts.ts";
import { HINTS, type Naming, namingOf } from "./hints.ts";
import { type BlockLayout, commonAncestor, type ElementBox, type TextBlock } from "./layout.ts";
import { statedTest } from "./stated.ts";
import { textTerms } from "./words.ts";

/** A box seen among the others. */
export interface BoxPlace {
  box: ElementBox;
  naming: Naming;
  /** For each hint, the nearest element that gives it, on the way up from this one. */
  hinted: (ElementBox | undefined)[];
  /** Shared by the boxes that are reached through the same templates from the root. */
  path: Path;
  /** The nearest ancestor that holds more text than this box. */
  wider: BoxPlace | undefined;
  /** How many siblings, this one included, are made from the same template, and this one's turn among them. */
  siblings: Siblings;
  turn: number;
  /** The nearest box, this one included, that is one of several alike and has several blocks: a post or a card. */
  item: BoxPlace | undefined;
  /** The nearest item that is dated or signed, and is no teaser for another page. */
  post: BoxPlace | undefined;
}

export interface Path {
  counts: TextCounts;
  children: Map<string, Path>;
  lastParent: ElementBox | undefined;
  siblings: Siblings;
}

interface Siblings {
  count: number;
  /** How many have a date or a link to a person. */
  signed: number;
}

/** What is worked out once for a page so that each feature of a block takes constant time. */
export interface PageSurvey extends BlockLayout {
  /** By box index. Boxes without text have none. */
  places: (BoxPlace | undefined)[];
  rootPlace: BoxPlace;
  /** By block index, with one more entry for the end of the page. */
  charsBefore: Float64Array;
  proseBefore: Float64Array;
  /** Characters weighted by how many of their words the title or the description has. */
  onTopicBefore: Float64Array;
  /** Characters of the blocks that the page also states in its JSON-LD or its description. */
  statedBefore: Float64Array;
  terms: string[][];
  /** By block index: the nearest heading above. */
  headings: (TextBlock | undefined)[];
  /** The blocks that have each text. */
  copies: Map<string, TextBlock[]>;
  titleTerms: ReadonlySet<string>;
  descriptionTerms: ReadonlySet<string>;
  headline: TextBlock | undefined;
  /** The box whose children and grandchildren have the most running text. */
  proseBox: ElementBox;
  /** For each hint, the share of the page's text under it. */
  hintShares: number[];
  /** Its Open Graph and JSON-LD types. */
  declaredTypes: string;
  metaNames: string;
  postChars: number;
  firstPost: ElementBox | undefined;
  host: string;
  urlPath: string;
}

function newPath(): Path {
  return { counts: noCounts(), children: new Map(), lastParent: undefined, siblings: { count: 0, signed: 0 } };
}

function placeOf(box: ElementBox, parent: BoxPlace | undefined, namings: Map<string, Naming>): BoxPlace {
  const naming = namingOf(box.node, namings);
  let hinted = parent?.hinted ?? HINTS.map(() => undefined);
  // The classes of <body> describe the whole site's layout, as in "has-sidebar".
  if (naming.hints.length > 0 && box.node.tag !== "body" && box.node.tag !== "html") {
    hinted = hinted.slice();
    for (const hint of naming.hints) hinted[hint] = box;
  }
  const path = parent?.path.children.get(naming.template) ?? newPath();
  parent?.path.children.set(naming.template, path);
  if (path.lastParent !== box.parent) path.siblings = { count: 0, signed: 0 };
  if (box.counts.datelines + box.counts.profileLinks > 0) path.siblings.signed++;
  path.lastParent = box.parent;
  const wider = parent && parent.box.counts.chars > box.counts.chars ? parent : parent?.wider;
  return {
    box,
    naming,
    hinted,
    path,
    wider,
    siblings: path.siblings,
    turn: path.siblings.count++,
    item: undefined,
    post: undefined,
  };
}

function isPost({ box: { counts }, siblings }: BoxPlace): boolean {
  const isSigned = counts.datelines + counts.profileLinks > 0 && siblings.signed >= Math.max(2, siblings.count / 2);
  return isSigned && counts.linkChars < 0.6 * counts.chars && counts.linkedHeadings <= counts.profileLinks;
}

function placeBoxes({ root, boxes }: BlockLayout): Pick<PageSurvey, "places" | "rootPlace"> {
  const namings = new Map<string, Naming>();
  const rootPlace = placeOf(root, undefined, namings);
  const places: (BoxPlace | undefined)[] = [rootPlace];
  for (const box of boxes) {
    if (box.parent) places.push(box.counts.blocks > 0 ? placeOf(box, places[box.parent.index], namings) : undefined);
  }
  for (const place of places) {
    if (!place?.box.parent) continue;
    const isItem = place.siblings.count > 1 && place.box.counts.blocks > 1;
    const outer = places[place.box.parent.index];
    place.item = isItem ? place : outer?.item;
    place.post = isItem && isPost(place) ? place : outer?.post;
  }
  return { places, rootPlace };
}

export function placeAt(page: Pick<PageSurvey, "places" | "rootPlace">, box: ElementBox): BoxPlace {
  return page.places[box.index] ?? page.rootPlace;
}

export function runningTotals<T>(items: T[], amount: (item: T) => number): Float64Array {
  const totals = new Float64Array(items.length + 1);
  items.forEach((item, at) => {
    totals[at + 1] = (totals[at] ?? 0) + amount(item);
  });
  return totals;
}

/** The share of the terms that are in the set. */
export function overlap(terms: string[] | undefined, set: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of terms ?? []) if (set.has(term)) shared++;
  return share(shared, terms?.length ?? 0);
}

export function best<T>(items: Iterable<T>, score: (item: T) => number): T | undefined {
  let winner: T | undefined;
  let most = 0;
  for (const item of items) {
    const value = score(item);
    if (value > most) [winner, most] = [item, value];
  }
  return winner;
}

function findProseBox(layout: BlockLayout, placed: Pick<PageSurvey, "places" | "rootPlace">): ElementBox {
  const scores = new Map<ElementBox, number>();
  for (const { box, counts } of layout.blocks) {
    const parent = placeAt(placed, box).wider;
    if (!parent || counts.proseChars === 0) continue;
    scores.set(parent.box, (scores.get(parent.box) ?? 0) + counts.proseChars);
    if (parent.wider) scores.set(parent.wider.box, (scores.get(parent.wider.box) ?? 0) + counts.proseChars / 2);
  }
  return best(scores, ([, score]) => score)?.[0] ?? layout.root;
}

export function surveyPage(layout: BlockLayout, head: Head, url: string): PageSurvey {
  const { blocks, root } = layout;
  const placed = placeBoxes(layout);
  const terms = blocks.map((block) => textTerms(block.text));
  const titleTerms = new Set(textTerms(head.meta.get("og:title") ?? head.title ?? ""));
  const copies = new Map<string, TextBlock[]>();
  const hintShares = HINTS.map(() => 0);
  const headings: (TextBlock | undefined)[] = [undefined];
  for (const block of blocks) {
    const { path, hinted } = placeAt(placed, block.box);
    addCounts(path.counts, block.counts);
    for (let hint = 0; hint < hinted.length; hint++) {
      if (hinted[hint]) hintShares[hint] = (hintShares[hint] ?? 0) + block.counts.chars / root.counts.chars;
    }
    if (!copies.get(block.text)?.push(block)) copies.set(block.text, [block]);
    headings.push(HEADINGS.has(block.container.node.tag) ? block : headings.at(-1));
  }
  const headline = best(blocks, ({ index, container: { node }, counts }) => {
    const precision = overlap(terms[index], titleTerms);
    const likeness = precision * Math.min(1, share(terms[index]?.length ?? 0, titleTerms.size));
    const rank = node.tag === "h1" ? 0.6 : HEADINGS.has(node.tag) && likeness > 0.3 ? 0.2 : 0;
    return likeness + rank - 0.2 * share(counts.linkChars, counts.chars) - 0.3;
  });
  const inPosts = blocks.filter((block) => placeAt(placed, block.box).post);
  const descriptionTerms = new Set(textTerms(head.meta.get("description") ?? head.meta.get("og:description") ?? ""));
  const topic = new Set([...titleTerms, ...descriptionTerms].filter((term) => term.length > 3 || term >= "\u3040"));
  const isStated = statedTest(head);
  const address = parseUrl(url);
  return {
    root,
    blocks,
    boxes: layout.boxes,
    figures: layout.figures,
    places: placed.places,
    rootPlace: placed.rootPlace,
    charsBefore: runningTotals(blocks, (block) => block.counts.chars),
    proseBefore: runningTotals(blocks, (block) => block.counts.proseChars),
    onTopicBefore: runningTotals(blocks, (block) => block.counts.chars * overlap(terms[block.index], topic)),
    statedBefore: runningTotals(blocks, (block) => (isStated(block) ? block.counts.chars : 0)),
    terms,
    headings,
    copies,
    titleTerms,
    descriptionTerms,
    headline,
    proseBox: findProseBox(layout, placed),
    hintShares,
    declaredTypes: `${head.meta.get("og:type")} ${head.things.map(typeOf).join(" ")}`.slice(0, 1000).toLowerCase(),
    metaNames: [...head.meta.keys()].join(" ").slice(0, 2000),
    postChars: inPosts.reduce((sum, block) => sum + block.counts.chars, 0),
    firstPost: inPosts[0] && placeAt(placed, inPosts[0].box).post?.box,
    host: address?.host ?? "",
    urlPath: address?.pathname.slice(0, 300) ?? "",
  };
}

/** The share of the page's text in the smallest box that holds both. */
export function commonShare(page: PageSurvey, a: ElementBox, b: ElementBox): number {
  return share(commonAncestor(a, b).counts.chars, page.root.counts.chars);
}
