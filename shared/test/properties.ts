/** Seeded and quick. PROPERTY_RUNS and PROPERTY_SEED ask for a longer or a different run. */
export function seeded(numRuns = 200) {
  return { seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: Number(process.env.PROPERTY_RUNS ?? numRuns) };
}
