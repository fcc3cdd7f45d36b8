import { attempt } from "../../../../shared/attempt.ts";
import { paragraphs } from "../../../../shared/output/markdown.ts";
import type { Anchor, Content } from "../content.ts";

export const MOST_TRANSCRIPTS = 5;

/** An episode whose feed names its transcript. */
export interface Episode {
  title: string;
  transcript: string;
  audio?: string;
}

/** A podcast's feed with the words of its first episodes. They follow the list, which would be lost among them. */
export async function withTranscripts(
  feed: Content,
  episodes: readonly Episode[],
  read: (address: string) => Promise<Content>,
): Promise<{ content: Content; isPassing: boolean }> {
  const outcomes = await Promise.all(
    episodes
      .slice(0, MOST_TRANSCRIPTS)
      .map(async (episode) => ({ ...episode, ...(await attempt(() => read(episode.transcript))) })),
  );
  const anchors: Anchor[] = [];
  const gaps: string[] = [];
  let { markdown } = feed;
  for (const { title, transcript, audio, value, failure } of outcomes) {
    if (failure || value.partial) gaps.push(`${transcript} was not read in full: ${failure?.message ?? value?.notes}`);
    if (failure) continue;
    anchors.push({ offset: markdown.length + 2, url: transcript });
    markdown = paragraphs(markdown, `## Transcript: ${title}`);
    for (const { offset, seconds } of value.anchors ?? []) {
      const url = audio ? `${audio}#t=${seconds}` : transcript;
      if (seconds !== undefined) anchors.push({ offset: markdown.length + 2 + offset, seconds, url });
    }
    markdown = paragraphs(markdown, value.markdown);
  }
  if (episodes.length > MOST_TRANSCRIPTS) {
    gaps.push(
      `Only the first ${MOST_TRANSCRIPTS} of ${episodes.length} transcripts were read. For another episode, extract its "Transcript:" address.`,
    );
  }
  const notes = [...(feed.notes ?? []), ...gaps];
  return {
    content: { ...feed, markdown, anchors, notes, partial: feed.partial || gaps.length > 0 },
    isPassing: outcomes.some(({ failure }) => failure),
  };
}
