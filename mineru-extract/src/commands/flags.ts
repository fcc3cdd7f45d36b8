import * as z from "zod/mini";
import { flag, integer } from "../../../shared/cli/flags.ts";
import { EXTRA_FORMATS, type ParseOptions } from "../options.ts";

function seconds(least: number, most: number, fallback: number): z.ZodMiniDefault<z.ZodMiniNumber<number>> {
  return z._default(z.number().check(z.gte(least), z.lte(most)), fallback);
}

export const COUNT = integer(0, Number.MAX_SAFE_INTEGER);

/** The flags that both commands spell alike. Their defaults are the Python scripts'. */
export function commonFlags(defaults: { pollInterval: number; maxChars: number }) {
  return {
    language: flag(z.optional(z.string()), "OCR language: ch (default), en, japan, korean, latin…"),
    page_ranges: flag(z.optional(z.string()), "Pages to parse, such as 2,4-6", { value: "RANGES" }),
    extra_formats: flag(z.optional(z.array(z.enum(EXTRA_FORMATS))), "Also export these", { list: "comma" }),
    timeout: flag(seconds(0.1, 86_400, 600), "Seconds to wait; the job outlives them"),
    poll_interval: flag(seconds(0, 600, defaults.pollInterval), "Seconds between polls"),
    max_chars: flag(z._default(COUNT, defaults.maxChars), "Most Markdown a document; 0 for all"),
    cache: flag(z._default(z.boolean(), true), "Use and fill the cache"),
    force: flag(z.optional(z.boolean()), "Parse again, past our cache and MinerU's"),
    wait: flag(z._default(z.boolean(), true), "Wait for the result; --no-wait returns the task id"),
    tokenless: flag(z.optional(z.boolean()), "Use the API that needs no token: 20 pages, 10 MB, no web pages"),
  };
}

type CommonInput = z.output<z.ZodMiniObject<ReturnType<typeof commonFlags>>>;

export function commonOptions(input: CommonInput): ParseOptions {
  return {
    language: input.language,
    pageRanges: input.page_ranges,
    extraFormats: input.extra_formats,
    timeoutMs: input.timeout * 1000,
    pollMs: input.poll_interval * 1000,
    cache: input.cache,
    force: input.force,
    wait: input.wait,
    tokenless: input.tokenless,
    uploadPrivate: true,
  };
}
