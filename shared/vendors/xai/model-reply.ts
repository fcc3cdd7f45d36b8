import { Failure } from "../../failure.ts";
import { inline } from "../../output/markdown.ts";

export interface Prompt {
  system: string;
  user: string;
}

/** A URL that the API itself attached to the text. */
export interface CitedUrl {
  url: string;
  title?: string;
  /** Where its marker stands in the reply's `text`, in UTF-16 units; the end is exclusive. */
  span?: { start: number; end: number };
}

/** What a model said, whichever API carried it. */
export interface ModelReply {
  model: string | undefined;
  status: "completed" | "incomplete" | "failed";
  /** Why it is incomplete, or how it failed. */
  reason?: string;
  /** Without reasoning and tool markup. */
  text: string;
  /** The model's words, when it declined to answer. */
  refusal?: string;
  citations: CitedUrl[];
  /** Pages that the search tool met, cited or not. */
  consulted: string[];
  /** Null when there is no record either way. */
  searchedWeb: boolean | null;
  searchedX: boolean | null;
  costUsd?: number;
  raw: unknown;
}

const TICKS_PER_USD = 1e10;

export function usdOf(ticks: number | undefined): number | undefined {
  return ticks === undefined ? undefined : ticks / TICKS_PER_USD;
}

/** Why this reply is not a whole answer; undefined when it is one. */
export function shortfallOf({ status, reason, refusal, text }: ModelReply): Failure | undefined {
  const because = reason ? `: ${inline(reason, 150)}` : "";
  if (status === "failed") return new Failure("server_error", `Grok failed${because}`);
  if (refusal) return new Failure("no_answer", `Grok declined to answer: ${inline(refusal, 150)}`);
  if (status === "incomplete") {
    return new Failure("no_answer", `Grok stopped early${because}`, { hint: "Ask a narrower question." });
  }
  return text ? undefined : new Failure("no_answer", "Grok's reply holds no answer");
}
