import { json3, type YtdlpScenario } from "../../shared/test/fakes/video.ts";

/** An invented talk of an hour, and a question that a minute of it answers. */
export const TALK = { url: "https://youtu.be/widgetTalk1", question: "why did they drop the message queue" };

const CHAPTERS = ["Welcome", "Storage", "The upload path", "Monitoring", "What we removed", "Questions"];
const LINE_SECONDS = 5;
const LINES_A_CHAPTER = 120;
const ANSWER_LINE = 4 * LINES_A_CHAPTER + 35;
const ANSWER = [
  "So why did we drop the message queue?",
  "It held every upload twice, and it hid slow workers for hours.",
  "Now the client retries by itself, and a slow worker shows at once.",
  "That took the median upload from nine seconds to two.",
];
const OPENINGS = ["You can see that", "We found that", "Remember that", "People ask whether", "The chart shows that"];
const SUBJECTS = [
  "the index",
  "each worker",
  "our dashboard",
  "the scheduler",
  "a cold cache",
  "the client",
  "every region",
];
const CLAIMS = [
  "grows with the load.",
  "was simple to test.",
  "needs little memory.",
  "surprised the team.",
  "costs less than before.",
  "restarts in a second.",
];

function lineAt(index: number): string {
  const parts = [OPENINGS, SUBJECTS, CLAIMS].map((choices) => choices[index % choices.length]);
  return ANSWER[index - ANSWER_LINE] ?? parts.join(" ");
}

export function talkScenario(): YtdlpScenario {
  const count = CHAPTERS.length * LINES_A_CHAPTER;
  const info = {
    title: "Widget at scale",
    channel: "WidgetConf",
    description: "A year of running Widget 2 in production.",
    duration: count * LINE_SECONDS,
    upload_date: "20260304",
    language: "en",
    chapters: CHAPTERS.map((title, index) => ({ title, start_time: index * LINES_A_CHAPTER * LINE_SECONDS })),
    subtitles: { en: [{ ext: "json3", url: "https://www.youtube.com/api/timedtext" }] },
  };
  return {
    info,
    captions: { en: json3(Array.from({ length: count }, (_, index) => [index * LINE_SECONDS, lineAt(index)])) },
  };
}
