import { type Block, blocksOf } from "../../../shared/markdown/blocks.ts";
import { withoutEmbedded } from "../../../shared/markdown/embedded.ts";
import { replaceLinks, type WrittenLink } from "../../../shared/markdown/inline.ts";
import { linksOf } from "../../../shared/markdown/links.ts";
import { fenced } from "../../../shared/markdown/write.ts";
import { paragraphs } from "../../../shared/output/markdown.ts";
import type { ConvertOptions } from "./content.ts";
import type { Format } from "./format.ts";
import { MAX_BASE_CHARS } from "./html/markdown/addresses.ts";

const FRONT_MATTER = /^--- *\n([\w-]+:[\s\S]{0,8000}?)\n--- *(?:\n+|$)/;
const FIELD = /^(title|author|date): +(?![>|[{])(.+)$/gm;

/** Makes relative addresses absolute, and leaves out the links and images that were not asked for. */
export function restyleLinks(
  markdown: string,
  url: string,
  options: ConvertOptions,
  blocks?: readonly Block[],
): string {
  const { links = "all", images = "all" } = options;
  const host = URL.canParse(url) ? new URL(url).host : undefined;
  const restyled = ({ label, target, isImage, rewritten }: WrittenLink): string => {
    if (!URL.canParse(target, url)) return rewritten();
    const resolved = new URL(target, url);
    const staysRelative =
      URL.canParse(target) || /^#|^$/.test(target) || resolved.protocol === "file:" || url.length > MAX_BASE_CHARS;
    const whole = rewritten({ target: staysRelative ? target : resolved.href });
    if (isImage) return images === "all" ? whole : images === "alt" ? label : "";
    return links === "none" || (links === "external" && resolved.host === host) ? label : whole;
  };
  return replaceLinks(markdown, restyled, linksOf(markdown, blocks));
}

export const markdown: Format = {
  name: "markdown",
  carriesWalls: true,
  mediaType: /markdown$/,
  extensions: ["md", "markdown", "mdx"],
  async convert({ text: saved, url }, options) {
    const text = saved.replace(/\r\n?/g, "\n");
    const [frontMatter = "", yaml = ""] = FRONT_MATTER.exec(text) ?? [];
    const fields = new Map([...yaml.matchAll(FIELD)].map(([, name, value = ""]) => [name, unquoted(value)]));
    const otherFields = yaml.replace(FIELD, "").trim();
    const body = withoutEmbedded(text.slice(frontMatter.length), options.images !== "none");
    const blocks = blocksOf(body);
    const headline = blocks.find((block) => block.kind === "heading" && block.level === 1);
    return {
      markdown: paragraphs(otherFields && fenced(otherFields, "yaml"), restyleLinks(body, url, options, blocks)),
      title: fields.get("title") ?? (headline?.kind === "heading" ? headline.title : undefined),
      author: fields.get("author"),
      published: fields.get("date"),
    };
  },
};

function unquoted(value: string): string {
  return value.trim().replace(/^(["'])(.*)\1$/, "$2");
}
