/** Seeded and quick. PROPERTY_SCALE multiplies the runs, and PROPERTY_SEED gives other inputs: see `npm run test:long`. */
export function seeded(numRuns = 200) {
  return { seed: Number(process.env.PROPERTY_SEED ?? 1), numRuns: numRuns * Number(process.env.PROPERTY_SCALE ?? 1) };
}
