import type { Forest } from "./forest.ts";
import { FEATURE_NAMES, type Model } from "./score.ts";

const VERSION = 1;

/** A forest's arrays as little-endian bytes in base64, which load far faster than as many JSON numbers. */
interface PackedForest {
  depth: number;
  features: string;
  thresholds: string;
  leaves: string;
}

export interface ModelFile {
  version: number;
  featureNames: string[];
  /** Words, separated by spaces, under their weight. */
  nameWords: Record<string, string>;
  textWords: Record<string, string>;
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

export function packModel({ vocabulary, firstRound, secondRound }: Model): ModelFile {
  return {
    version: VERSION,
    featureNames: FEATURE_NAMES,
    nameWords: packWords(vocabulary.names),
    textWords: packWords(vocabulary.text),
    firstRound: packForest(firstRound),
    secondRound: packForest(secondRound),
  };
}

export function unpackModel(file: ModelFile): Model {
  if (file.version !== VERSION || file.featureNames.join() !== FEATURE_NAMES.join()) {
    throw new Error("model.json was trained on other features than the code measures. Run `npm run train:extract`.");
  }
  return {
    vocabulary: { names: unpackWords(file.nameWords), text: unpackWords(file.textWords) },
    firstRound: unpackForest(file.firstRound),
    secondRound: unpackForest(file.secondRound),
  };
}
