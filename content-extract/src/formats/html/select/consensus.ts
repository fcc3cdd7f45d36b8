import { share } from "./counts.ts";
import { ANCESTORS, type BlockInPage, between, type Feature, named } from "./features.ts";
import { contains, type ElementBox, type TextBlock } from "./layout.ts";
import { best, commonShare, type PageSurvey, type Path, placeAt, runningTotals } from "./survey.ts";

/** The first round's opinion of a page, summed up so that the second can judge each block by its company. */
export interface Consensus {
  /** By block index: the probability of being main content. */
  scores: number[];
  scoresBefore: Float64Array;
  /** Running totals of characters weighted by their block's score. */
  likelyBefore: Float64Array;
  likelyByPath: Map<Path, { chars: number; blocks: number }>;
  /** The one box that would be best to keep whole. */
  mainBox: ElementBox;
  /** The first substantial block that scores about as well as any: where the content starts. */
  lead: TextBlock | undefined;
  topScore: number;
  /** By block index: the nearest block on either side that is probably content. */
  previousLikely: number[];
  nextLikely: number[];
}

const FAR = 1e6;

export function findMainBox(page: PageSurvey, likelyBefore: Float64Array): ElementBox {
  const gain = (box: ElementBox): number => 2 * between(likelyBefore, box.first, box.end) - box.counts.chars;
  // Of boxes with the same text, the innermost wins.
  return best(page.boxes, (box) => (box.counts.blocks > 0 ? gain(box) + box.depth * 1e-3 : 0)) ?? page.root;
}

export function sumUp(page: PageSurvey, scores: number[]): Consensus {
  const likelyBefore = runningTotals(page.blocks, (block) => block.counts.chars * (scores[block.index] ?? 0));
  const likelyByPath: Consensus["likelyByPath"] = new Map();
  const previousLikely = [-FAR];
  const nextLikely = scores.map(() => FAR);
  for (const { box, index, counts } of page.blocks) {
    const score = scores[index] ?? 0;
    const { path } = placeAt(page, box);
    const { chars, blocks } = likelyByPath.get(path) ?? { chars: 0, blocks: 0 };
    likelyByPath.set(path, { chars: chars + score * counts.chars, blocks: blocks + score });
    previousLikely.push(score > 0.5 ? index : (previousLikely[index] ?? -FAR));
  }
  for (let index = scores.length - 2; index >= 0; index--) {
    nextLikely[index] = (scores[index + 1] ?? 0) > 0.5 ? index + 1 : (nextLikely[index + 1] ?? FAR);
  }
  const scoresBefore = runningTotals(scores, (score) => score);
  const mainBox = findMainBox(page, likelyBefore);
  const substantial = page.blocks.filter((block) => block.counts.chars >= 50);
  const topScore = substantial.reduce((top, block) => Math.max(top, scores[block.index] ?? 0), 0);
  const lead = substantial.find((block) => block.counts.proseChars > 0 && (scores[block.index] ?? 0) > 0.85 * topScore);
  return { scores, scoresBefore, likelyBefore, likelyByPath, mainBox, lead, topScore, previousLikely, nextLikely };
}

export interface JudgedSubject {
  subject: BlockInPage;
  consensus: Consensus;
}

function scoreAt({ subject, consensus }: JudgedSubject, step: number): number {
  return consensus.scores[subject.block.index + step] ?? -1;
}

/** The mean score of the characters in blocks `first` up to `end`. */
function meanScore({ subject, consensus }: JudgedSubject, first: number, end: number): number {
  return share(between(consensus.likelyBefore, first, end), between(subject.page.charsBefore, first, end));
}

function nearbyScore(input: JudgedSubject, from: number, to: number): number {
  return meanScore(input, input.subject.block.index + from, input.subject.block.index + to + 1);
}

function shareOfLikely({ consensus: { likelyBefore } }: JudgedSubject, first: number, end: number): number {
  return share(between(likelyBefore, first, end), likelyBefore.at(-1) ?? 0);
}

function pathScores({ subject, consensus }: JudgedSubject): { chars: number; blocks: number } {
  return consensus.likelyByPath.get(subject.place.path) ?? { chars: 0, blocks: 0 };
}

/** For how many levels up two blocks are wrapped alike. Replies are wrapped like the opening post, comments are not. */
function sharedTemplates({ page, block }: BlockInPage, other: TextBlock): number {
  let levels = 0;
  let a: ElementBox | undefined = block.container;
  let b: ElementBox | undefined = other.container;
  for (; a && b && levels < 6; a = a.parent, b = b.parent) {
    if (placeAt(page, a).naming.template !== placeAt(page, b).naming.template) break;
    levels++;
  }
  return levels;
}

function ancestorFeatures(name: string, level: number): Feature<JudgedSubject>[] {
  const boxOf = ({ subject }: JudgedSubject): ElementBox => (subject.ancestors[level] ?? subject.place).box;
  return named<JudgedSubject>(
    {
      score: (input) => meanScore(input, boxOf(input).first, boxOf(input).end),
      blockScore: (input) =>
        between(input.consensus.scoresBefore, boxOf(input).first, boxOf(input).end) / boxOf(input).counts.blocks,
      shareOfLikely: (input) => shareOfLikely(input, boxOf(input).first, boxOf(input).end),
    },
    `${name}.`,
  );
}

export const CONSENSUS_FEATURES: Feature<JudgedSubject>[] = [
  ...named<JudgedSubject>({
    score: (input) => scoreAt(input, 0),
    scoreAgainstTop: (input) => share(scoreAt(input, 0), input.consensus.topScore),
    blocksFromLead: ({ subject, consensus: { lead } }) => subject.block.index - (lead?.index ?? 0),
    sharedWithLead: ({ subject, consensus: { lead } }) =>
      lead ? commonShare(subject.page, subject.block.box, lead.box) : 2,
    templatesLikeLead: ({ subject, consensus: { lead } }) => (lead ? sharedTemplates(subject, lead) : -1),
    "lead.isInPost": ({ subject, consensus: { lead } }) =>
      lead ? placeAt(subject.page, lead.box).post !== undefined : -1,
    "previous.score": (input) => scoreAt(input, -1),
    "next.score": (input) => scoreAt(input, 1),
    "secondPrevious.score": (input) => scoreAt(input, -2),
    "secondNext.score": (input) => scoreAt(input, 2),
    "fourBefore.score": (input) => nearbyScore(input, -4, -1),
    "fourAfter.score": (input) => nearbyScore(input, 1, 4),
    "fifteenBefore.score": (input) => nearbyScore(input, -15, -1),
    "fifteenAfter.score": (input) => nearbyScore(input, 1, 15),
    "around.score": (input) => nearbyScore(input, -3, 3),
    "headingAbove.score": ({ subject: { page, block }, consensus }) =>
      consensus.scores[page.headings[block.index]?.index ?? -1] ?? -1,
    "path.score": (input) => share(pathScores(input).chars, input.subject.place.path.counts.chars),
    "path.blockScore": (input) => share(pathScores(input).blocks, input.subject.place.path.counts.blocks),
    "path.shareOfLikely": (input) => share(pathScores(input).chars, input.consensus.likelyBefore.at(-1) ?? 0),
    "item.score": (input) => {
      const box = input.subject.place.item?.box;
      return box ? meanScore(input, box.first, box.end) : -1;
    },
    "item.listScore": (input) => {
      const box = input.subject.place.item?.box.parent;
      return box ? meanScore(input, box.first, box.end) : -1;
    },
    shareOfLikelyBefore: (input) => shareOfLikely(input, 0, input.subject.block.index),
    shareOfLikelyAfter: (input) => shareOfLikely(input, input.subject.block.index + 1, FAR),
    blocksFromLikely: ({ subject: { block }, consensus }) => block.index - (consensus.previousLikely[block.index] ?? 0),
    blocksToLikely: ({ subject: { block }, consensus }) => (consensus.nextLikely[block.index] ?? 0) - block.index,
    inMainBox: ({ subject, consensus }) => contains(consensus.mainBox, subject.block),
    depthBelowMainBox: ({ subject, consensus }) => subject.block.container.depth - consensus.mainBox.depth,
    blocksAfterMainBox: ({ subject, consensus }) => subject.block.index - consensus.mainBox.end,
    blocksBeforeMainBox: ({ subject, consensus }) => consensus.mainBox.first - subject.block.index,
    sharedWithMainBox: ({ subject, consensus }) => commonShare(subject.page, subject.block.box, consensus.mainBox),
    "mainBox.score": (input) => meanScore(input, input.consensus.mainBox.first, input.consensus.mainBox.end),
    "mainBox.shareOfLikely": (input) =>
      shareOfLikely(input, input.consensus.mainBox.first, input.consensus.mainBox.end),
    "page.likelyChars": ({ consensus }) => consensus.likelyBefore.at(-1) ?? 0,
    "page.score": (input) => meanScore(input, 0, FAR),
  }),
  ...ANCESTORS.flatMap(ancestorFeatures),
];
