import type { Context } from "../../../../shared/context.ts";
import { onDomain } from "../../../../shared/text/canonical-url.ts";
import { languageOf } from "../../../../shared/text/language.ts";
import type { ConvertOptions } from "../../formats/content.ts";
import { VIDEO_DOMAINS } from "../../formats/recordings/video-address.ts";

const UNLIKE_LATIN = /^(?:zh|ja|ko|ru|uk|ar|he|el|th|hi)\b/;

/** The languages that the user reads, the preferred first: that of their question, which the words must match, then the system's. */
export function captionLanguages({ env }: Context, { question = "" }: ConvertOptions): string[] {
  const locale = env.LC_ALL || env.LC_MESSAGES || env.LANG || Intl.DateTimeFormat().resolvedOptions().locale;
  const system = /^[a-z]{2,3}(?:[_-][A-Z]{2})?\b/.exec(locale)?.[0].replace("_", "-");
  const script = languageOf(question);
  const asked = script === "latin" ? UNLIKE_LATIN.test(system ?? "") && "en" : script?.length === 2 && script;
  const written = /^zh-(?:TW|HK)/.test(system ?? "") ? "zh-Hant" : "zh-Hans";
  return [asked, system].flatMap((name) => (name ? (name.startsWith("zh") ? [written, name] : [name]) : []));
}

/** What decides which words a video's document holds, for the key of its snapshot. Empty for any other URL. */
export function transcriptChoices(ctx: Context, url: URL, options: ConvertOptions): unknown[] {
  const isOn = ctx.config.setting("ytdlp") && VIDEO_DOMAINS.some((domain) => onDomain(url.href, domain));
  return isOn
    ? [ctx.config.setting("ytdlp")?.value, ctx.config.setting("ytdlpCookies")?.value, captionLanguages(ctx, options)]
    : [];
}
