import { type Context, createContext } from "../shared/context.ts";
import { type Reranker, rerankerOf } from "../shared/passages/reranker/rerank.ts";

/** The user's RERANK_ variables and the state folder that holds a downloaded model. Absent when no URL is set. */
export const RERANK_ENV = process.env.RERANK_API_URL
  ? Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(?:RERANK_|SEARCH_SKILLS_|HOME$)/.test(name)))
  : undefined;

/** The real reranker, asked once for each question. Its failure ends the run: our own order must not pass for its. */
export async function loadReranker(): Promise<{ ctx: Context; reranker: Reranker }> {
  const ctx = await createContext({ env: RERANK_ENV ?? {}, cwd: process.cwd() });
  const real = rerankerOf(ctx);
  if (!real) throw new Error("Set RERANK_API_URL.");
  const known = new Map<string, number[] | undefined>();
  const score: Reranker["score"] = async (job) => {
    const key = JSON.stringify([job.query, job.texts]);
    if (!known.has(key)) known.set(key, await real.score({ ...job, isPrivate: async () => false }));
    const { failure } = real.report();
    if (failure) throw new Error(`${failure.message}. ${failure.hint}`);
    return known.get(key);
  };
  return { ctx, reranker: { ...real, score } };
}
