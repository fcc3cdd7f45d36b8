import { createParser } from "eventsource-parser";
import { type ApiReply, errorText, parseJson, replyFailure } from "../../net/api-reply.ts";
import { isRecord } from "../../text/saved-json.ts";

/**
 * The JSON events of a reply that was streamed although we asked for no stream; undefined when it is no stream.
 * Relays send one under any content type, so the body decides. It is decoded whole, so no character is split.
 */
export function eventsOf(reply: ApiReply): unknown[] | undefined {
  const body = reply.text.trimStart();
  if (!/^(?:data|event|id|retry)?:/.test(body)) return undefined;
  const events: unknown[] = [];
  const parser = createParser({
    onEvent({ data }) {
      // Some relays leave out the blank line between events, which joins their data.
      const whole = parseJson(data);
      for (const event of whole === undefined ? data.split("\n").map(parseJson) : [whole]) {
        if (event !== undefined) events.push(event);
      }
    },
  });
  parser.feed(`${body}\n\n`);
  if (events.length === 0) throw replyFailure("bad_reply", reply, { says: "a stream with no answer in it" });
  return events;
}

/** The server's words, if an event reports an error. */
export function streamError(events: readonly unknown[]): string | undefined {
  const event = events.find((candidate) => isRecord(candidate) && (candidate.error || candidate.type === "error"));
  return event === undefined ? undefined : (errorText(event) ?? "an error in the stream");
}
