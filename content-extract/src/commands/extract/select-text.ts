import { Failure } from "../../../../shared/failure.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import { characterStart } from "../../reading/quote/surroundings.ts";
import { cutBefore } from "./cut.ts";
import { DEFAULT_MAX_CHARS } from "./input.ts";
import type { Extraction } from "./output.ts";
import { joinSpans } from "./places.ts";
import type { Selection } from "./selection.ts";

/** As much of the text as fits, from the offset on, and not past `until`. The parts of successive calls, joined, are the whole. */
export function selectText(
  { snapshot, input, scope, frame, room, fits, continueAt }: Selection,
  until = Number.POSITIVE_INFINITY,
): Extraction {
  const { markdown } = snapshot;
  const { offset: asked = 0, max_chars: maxChars = Number.isFinite(room) ? 0 : DEFAULT_MAX_CHARS } = input;
  if (asked > markdown.length) {
    throw new Failure("usage", `--offset ${asked} is past the end of the document, at ${markdown.length}`, {
      hint: "Use the next_offset of the call before.",
    });
  }
  const isInsidePair = /[\udc00-\udfff]/.test(markdown.charAt(asked));
  const from = isInsidePair ? characterStart(markdown, asked) : asked;
  const spans = scope.spans.flatMap(({ start, end }) => (end > from ? [{ start: Math.max(start, from), end }] : []));
  const { text, offsetOf } = joinSpans(markdown, spans);
  const upTo = (length: number): Extraction => ({
    ...frame,
    offset: spans[0]?.start ?? from,
    ...(length < text.length && continueAt(offsetOf(length))),
    markdown: text.slice(0, length),
  });
  const most = Math.min(text.length, room, maxChars || text.length, until - from);
  const length = fullest({ fits }, 1, most, upTo).markdown?.length || 1;
  return upTo(length === until - from ? length : cutBefore(text, length));
}
