import { fenced, paragraphs } from "../../../shared/output/markdown.ts";
import type { ConvertOptions } from "../content.ts";
import type { Format } from "./format.ts";

const FRONT_MATTER = /^---\n([\w-]+:[\s\S]{0,8000}?)\n---(?:\n+|$)/;
const FIELD = /^(title|author|date): +(?![>|[{])(.+)$/gm;
const FENCE = /^\s{0,8}(?:```|~~~)/;
/** Inline code, which is left alone, or a link, whose text may be an image. */
const CODE_OR_LINK =
  /`[^`]{1,500}`|(!?)\[((?:[^[\]]|!\[[^[\]]{0,300}\]){0,500})\]\(([^()\s]{1,2000})(?: "[^"]{0,200}")?\)/g;

function restyleLinks(line: string, url: string, options: ConvertOptions): string {
  const { links = "all", images = "all" } = options;
  return line.replace(CODE_OR_LINK, (whole, bang: string, label: string | undefined, target: string) => {
    if (label === undefined || !URL.canParse(target, url)) return whole;
    const resolved = new URL(target, url);
    const staysRelative = URL.canParse(target) || target.startsWith("#") || resolved.protocol === "file:";
    const address = staysRelative ? target : resolved.href;
    const tail = `(${address}${whole.slice(bang.length + label.length + target.length + 3)}`;
    if (bang) return images === "all" ? `![${label}]${tail}` : images === "alt" ? label : "";
    const text = restyleLinks(label, url, options);
    const isInternal = URL.canParse(url) && resolved.host === new URL(url).host;
    return links === "none" || (links === "external" && isInternal) ? text : `[${text}]${tail}`;
  });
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
    let inCode = false;
    let heading: string | undefined;
    const lines = text
      .slice(frontMatter.length)
      .split("\n")
      .map((line) => {
        if (FENCE.test(line)) inCode = !inCode;
        if (!inCode && line.startsWith("# ")) heading ??= line.slice(2);
        return inCode || !line.includes("](") ? line : restyleLinks(line, url, options);
      });
    return {
      markdown: paragraphs(otherFields && fenced(otherFields, "yaml"), lines.join("\n")),
      title: fields.get("title") ?? heading,
      author: fields.get("author"),
      published: fields.get("date"),
    };
  },
};

function unquoted(value: string): string {
  return value.trim().replace(/^(["'])(.*)\1$/, "$2");
}
