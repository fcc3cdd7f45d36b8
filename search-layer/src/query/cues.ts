/** What the words of one language say about a query's intent. Queries are lower case, with single spaces. */
export interface Cues {
  /** Names and terms in which a cue word means something else. They are blanked before any other rule reads. */
  terms: RegExp;
  /** Asks for steps, whatever the steps are about: "how to download the latest docs". */
  howTo: RegExp;
  /** Asks what a word means, whatever the word is: "what is a changelog". */
  definition: RegExp;
  /** Gives a task, whatever its object: "clone a private repository". */
  task: RegExp;
  resource: RegExp;
  news: RegExp;
  status: RegExp;
  comparison: RegExp;
  tutorial: RegExp;
  /** Asks for a broad view, even when put as a question. */
  survey: RegExp;
  factual: RegExp;
  /** Hints that count only when nothing above fits. */
  faint: Record<"comparison" | "tutorial" | "resource" | "news" | "status" | "factual", RegExp>;
  /** Points at the present without asking for news or status: "bitcoin price now". */
  present: RegExp;
}

/** One pattern from several, so that each can have a line and a comment of its own. */
export function anyOf(...patterns: readonly RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}
