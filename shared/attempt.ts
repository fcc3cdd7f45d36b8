import * as z from "zod/mini";
import { asFailure, type Failure, FailureInfo } from "./failure.ts";

/** The record of one try. A fan-out adds the source's name to these fields, a ladder the rung's. */
export const attemptFields = {
  status: z.enum(["ok", "empty", "failed", "skipped"]),
  ms: z.number(),
  failure: z.optional(FailureInfo),
};

export type Outcome<T> = { ms: number } & ({ value: T; failure?: undefined } | { value?: undefined; failure: Failure });

/** Times one try, and returns its failure instead of throwing it. */
export async function attempt<T>(work: () => Promise<T>): Promise<Outcome<T>> {
  const started = Date.now();
  try {
    const value = await work();
    return { value, ms: Date.now() - started };
  } catch (error) {
    return { failure: asFailure(error), ms: Date.now() - started };
  }
}
