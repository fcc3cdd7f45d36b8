import type { Forest } from "./forest.ts";
import { type KindWeights, PAGE_KINDS } from "./page-kind.ts";
import { type ContentModel, FEATURE_NAMES } from "./score.ts";

const VERSION = 2;

/** A forest's arrays as little-endian bytes in base64, which load far faster than as many JSON numbers. */
interface PackedForest {
  depth: number;
  features: string;
  thresholds: string;
  leaves: string;
}

/** One source's clues, separated by spaces, and a signed byte for each clue and kind, in base64. */
interface PackedClues {
  clues: string;
  weights: string;
}

const KIND_WEIGHT_UNIT = 1 / 32;

export interface PackedModel {
  version: number;
  featureNames: string[];
  /** Words, separated by spaces, under their weight. */
  nameWords: Record<string, string>;
  textWords: Record<string, string>;
  kindClues: Record<string, PackedClues>;
  firstRound: PackedForest;
  secondRound: PackedForest;
}

function packForest({ depth, features, thresholds, leaves }: Forest): PackedForest {
  const pack = (array: Uint16Array | Float32Array): string => Buffer.from(array.buffer).toString("base64");
  return { depth, features: pack(features), thresholds: pack(thresholds), leaves: pack(leaves) };
}

function unpackForest({ depth, features, thresholds, leaves }: PackedForest): Forest {
  const bytes = (text: string): ArrayBuffer => new Uint8Array(Buffer.from(text, "base64")).buffer;
  return {
    depth,
    features: new Uint16Array(bytes(features)),
    thresholds: new Float32Array(bytes(thresholds)),
    leaves: new Float32Array(bytes(leaves)),
  };
}

function packWords(weights: ReadonlyMap<string, number>): Record<string, string> {
  const lists: Record<string, string> = {};
  for (const [word, weight] of [...weights].sort((a, b) => a[1] - b[1])) {
    const key = weight.toFixed(2);
    lists[key] = lists[key] ? `${lists[key]} ${word}` : word;
  }
  return lists;
}

function unpackWords(lists: Record<string, string>): Map<string, number> {
  const weights = new Map<string, number>();
  for (const [weight, words] of Object.entries(lists)) {
    for (const word of words.split(" ")) weights.set(word, Number(weight));
  }
  return weights;
}

function packClues(known: ReadonlyMap<string, readonly number[]>): PackedClues {
  const units = [...known.values()].flat().map((weight) => Math.round(weight / KIND_WEIGHT_UNIT));
  const bytes = Int8Array.from(units, (unit) => Math.max(-127, Math.min(127, unit)));
  return { clues: [...known.keys()].join(" "), weights: Buffer.from(bytes.buffer).toString("base64") };
}

function unpackClues({ clues, weights }: PackedClues): Map<string, number[]> {
  const bytes = new Int8Array(Buffer.from(weights, "base64"));
  const weightsAt = (at: number): number[] =>
    PAGE_KINDS.map((_, kind) => (bytes[at * PAGE_KINDS.length + kind] ?? 0) * KIND_WEIGHT_UNIT);
  return new Map(clues.split(" ").map((clue, at) => [clue, weightsAt(at)]));
}

function unpackKinds(sources: PackedModel["kindClues"]): KindWeights {
  return new Map(Object.entries(sources).map(([source, packed]) => [source, unpackClues(packed)]));
}

export function packModel({ vocabulary, firstRound, secondRound }: ContentModel): PackedModel {
  return {
    version: VERSION,
    featureNames: FEATURE_NAMES,
    nameWords: packWords(vocabulary.names),
    textWords: packWords(vocabulary.text),
    kindClues: Object.fromEntries([...vocabulary.kinds].map(([source, known]) => [source, packClues(known)])),
    firstRound: packForest(firstRound),
    secondRound: packForest(secondRound),
  };
}

export function unpackModel(file: PackedModel): ContentModel {
  if (file.version !== VERSION || file.featureNames.join() !== FEATURE_NAMES.join()) {
    throw new Error("model.json was trained on other features than the code measures. Run `npm run train:extract`.");
  }
  return {
    vocabulary: {
      names: unpackWords(file.nameWords),
      text: unpackWords(file.textWords),
      kinds: unpackKinds(file.kindClues),
    },
    firstRound: unpackForest(file.firstRound),
    secondRound: unpackForest(file.secondRound),
  };
}
