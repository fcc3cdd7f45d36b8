const SEED_TOKENS = 3;
const MAX_SEEDS = 40;

interface Match {
  page: number;
  truth: number;
  length: number;
}

/** Every run of tokens that the page and the truth share and that cannot be made longer, longest first. */
function sharedRuns(page: string[], truth: string[]): Match[] {
  const seedAt = (tokens: string[], at: number): string => tokens.slice(at, at + SEED_TOKENS).join(" ");
  const seeds = new Map<string, number[]>();
  for (let at = 0; at + SEED_TOKENS <= truth.length; at++) {
    const seed = seedAt(truth, at);
    if (!seeds.get(seed)?.push(at)) seeds.set(seed, [at]);
  }
  const runs: Match[] = [];
  for (let at = 0; at < page.length; at++) {
    for (const start of seeds.get(seedAt(page, at))?.slice(0, MAX_SEEDS) ?? []) {
      if (at > 0 && page[at - 1] === truth[start - 1]) continue;
      let length = SEED_TOKENS;
      while (at + length < page.length && page[at + length] === truth[start + length]) length++;
      runs.push({ page: at, truth: start, length });
    }
  }
  return runs.sort((a, b) => b.length - a.length);
}

/** For each token of the page, the token of the truth that it stands for, or -1. Each is used once. */
function align(page: string[], truth: string[]): Int32Array {
  const partner = new Int32Array(page.length).fill(-1);
  const isTaken = new Uint8Array(truth.length);
  for (const run of sharedRuns(page, truth)) {
    const free = Array.from({ length: run.length }, (_, step) => step).filter(
      (step) => partner[run.page + step] === -1 && !isTaken[run.truth + step],
    );
    if (free.length < SEED_TOKENS) continue;
    for (const step of free) {
      partner[run.page + step] = run.truth + step;
      isTaken[run.truth + step] = 1;
    }
  }
  return partner;
}

/**
 * For each block, the share of its tokens that the labelled text contains. The longest shared runs are paired first,
 * so a headline that also stands in a menu is credited where its neighbours match too.
 */
export function labelBlocks(blocks: string[][], truthLines: string[][]): number[] {
  const partner = align(blocks.flat(), truthLines.flat());
  let offset = 0;
  const labels = blocks.map((tokens) => {
    offset += tokens.length;
    return partner.subarray(offset - tokens.length, offset).filter((at) => at >= 0).length / (tokens.length || 1);
  });

  // Lines too short to be found as a run, such as an author's name, go to the equal block nearest to matched text.
  const taken = new Set(partner);
  offset = 0;
  for (const line of truthLines) {
    offset += line.length;
    if (line.length === 0 || line.length >= SEED_TOKENS || taken.has(offset - 1)) continue;
    const company = (at: number): number =>
      labels.slice(Math.max(0, at - 6), at + 7).reduce((sum, label) => sum + label, 0);
    const [nearest] = blocks
      .flatMap((tokens, at) => (tokens.length === line.length && tokens.join() === line.join() ? [at] : []))
      .filter((at) => labels[at] === 0 && company(at) > 0.5)
      .sort((a, b) => company(b) - company(a));
    if (nearest !== undefined) labels[nearest] = 1;
  }
  return labels;
}
