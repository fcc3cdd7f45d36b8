import { attempt } from "../../../../shared/attempt.ts";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { link } from "../../../../shared/markdown/write.ts";
import { parseWebUrl } from "../../../../shared/text/canonical-url.ts";
import { proseWeight } from "../../../../shared/walls/wording.ts";
import type { Content } from "../../formats/content.ts";
import { refreshAddress } from "../../formats/html/signs/refresh.ts";
import { type Examined, examine, type JudgeOptions } from "./judge.ts";
import type { Fetched } from "./rung.ts";

/** Refreshes and frames, one within another. */
export const MAX_LEADS = 3;

/** A frame with less text does not fill an empty page. */
const MIN_FRAME_WEIGHT = 20;

export type Followed = Examined & { fetched: Fetched };

export interface Following {
  asked: string;
  options: JudgeOptions;
  /** A plain request, under the address guard. Absent where none may be made: for a saved page or a service's copy. */
  get?: ((url: URL) => Promise<Fetched>) | undefined;
}

/** The frame's document below the text of the page around it, whose ids open nothing at the frame's address. */
function underCover(cover: Content, framed: Content, address: string): Content {
  const opening = cover.markdown.replace(link("Embedded document", address), "").trim();
  const shift = opening ? opening.length + 2 : 0;
  const shifted = <Place extends { offset: number }>(places: Place[] | undefined): Place[] | undefined =>
    places?.map((place) => ({ ...place, offset: place.offset + shift }));
  return {
    ...framed,
    markdown: opening ? `${opening}\n\n${framed.markdown}` : framed.markdown,
    title: framed.title ?? cover.title,
    author: framed.author ?? cover.author,
    published: framed.published ?? cover.published,
    outside: [cover.outside, framed.outside].filter(Boolean).join("\n"),
    outline: shifted(framed.outline),
    anchors: shifted(framed.anchors),
  };
}

async function readFrames(outer: Followed, read: (address: string) => Promise<Followed>): Promise<Followed> {
  const { content: cover, signs } = outer;
  const frames = await Promise.all(
    (signs?.frames ?? []).map(async (address) => {
      const { value, failure } = await attempt(() => read(address));
      return { address, value, failure, weight: value ? proseWeight(value.content.markdown) : -1 };
    }),
  );
  const [main, ...others] = frames.toSorted((a, b) => b.weight - a.weight);
  const failures = frames.flatMap(({ address, failure }) =>
    failure ? [`The frame ${address} was not read: ${failure.message}.`] : [],
  );
  if (outer.unfilled && (main?.weight ?? 0) < MIN_FRAME_WEIGHT) {
    const { kind, message } = outer.unfilled;
    throw new Failure(kind, main?.failure ? `${message} (${main.failure.message})` : message);
  }
  if (!main?.value) {
    const others = (cover.notes ?? []).filter((note) => !note.includes(main?.address ?? ""));
    return { ...outer, content: { ...cover, notes: [...failures, ...others] }, isPassing: true };
  }
  // The others are mostly menus and banners.
  const rest = others.filter(({ value, weight }) => value && weight > main.weight / 4);
  const { content, isPassing } = main.value;
  const notes = [
    `Read with the page's frame, ${main.address}`,
    ...rest.map(({ address }) => `Another frame has more text: ${address}`),
    ...failures,
    ...(content.notes ?? []),
  ];
  const partial = content.partial || rest.length + failures.length > 0;
  return {
    ...main.value,
    content: { ...underCover(cover, content, main.address), notes, partial },
    isPassing: isPassing || failures.length > 0,
    isFramed: true,
  };
}

/** Judges what a rung got. A page that only leads to the document, by a refresh, a frame or a transcript's address, is followed to it. */
export async function judgeAndFollow(
  ctx: Context,
  fetched: Fetched,
  following: Following,
  passed: readonly string[] = [],
): Promise<Followed> {
  const { asked, options, get } = following;
  const outer = { ...(await examine(ctx, asked, fetched, options)), fetched };
  const { frames = [], episodes = [], isStub } = outer.signs ?? {};
  const stated = isStub ? refreshAddress(fetched.headers.refresh) : undefined;
  const refresh =
    outer.signs?.refresh ??
    (stated && URL.canParse(stated, fetched.url) ? new URL(stated, fetched.url).href : undefined);
  const trail = [...passed, fetched.url];
  const read = async (address: string, instead: string): Promise<Followed> => {
    const url = parseWebUrl(address);
    if (!url || !get) throw new Failure("unsupported", "It is no web address");
    if (trail.includes(url.href)) throw new Failure("bad_reply", `${url.host} sends its reader round in a circle`);
    const reply = await get(url);
    // These would be sent back to the outer address, whose answer says nothing of this page.
    const headers = { ...reply.headers, etag: undefined, "last-modified": undefined };
    return judgeAndFollow(
      ctx,
      { ...reply, headers },
      { get, asked: instead, options: { ...options, isRaw: true } },
      trail,
    );
  };
  const mayFollow = get !== undefined && passed.length < MAX_LEADS;
  if (mayFollow && refresh) return read(refresh, asked);
  // Each level of frames multiplies the requests.
  if (mayFollow && frames.length > 0 && passed.length < MAX_LEADS - 1)
    return readFrames(outer, (address) => read(address, address));
  if (mayFollow && episodes.length > 0 && passed.length === 0) {
    const { withTranscripts } = await import("../../formats/recordings/episodes.ts");
    const { content, isPassing } = await withTranscripts(
      outer.content,
      episodes,
      async (address) => (await read(address, address)).content,
    );
    return { ...outer, content, isPassing: outer.isPassing || isPassing };
  }
  if (outer.unfilled) throw outer.unfilled;
  return outer;
}
