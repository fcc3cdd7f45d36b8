import { fenced } from "../../../shared/markdown/write.ts";
import { paragraphs } from "../../../shared/output/markdown.ts";
import type { ConvertOptions } from "./content.ts";
import type { Format } from "./format.ts";
import { MAX_BASE_CHARS } from "./html/markdown/addresses.ts";

const FRONT_MATTER = /^--- *\n([\w-]+:[\s\S]{0,8000}?)\n--- *(?:\n+|$)/;
const FIELD = /^(title|author|date): +(?![>|[{])(.+)$/gm;
const FENCE = /^\s{0,8}(`{3,}(?!.*`)|~{3,})/;
/** Each way in which Markdown can hold a file: an image or link, a definition for references, a tag's attribute. */
const DATA_LINK = /(!?)\[([^[\]]{0,500})\]\(\s*(?:<data:[^<>]*>|data:[^()]*(?:\([^()]*\)[^()]*){0,100})\)/gi;
const DATA_DEFINITION = /^ {0,3}\[([^[\]\n]{1,200})\]:\s*<?data:.*/gim;
const DATA_ATTRIBUTE = /\s(?:src|srcset|href)=(?:"data:[^"]*"|'data:[^']*')/gi;
const REFERENCE = /(!?)\[([^[\]]{0,500})\](?:\[([^[\]]{0,200})\])?(?![(:])/g;

/** Inline code, which is left alone, or a link, whose text may be an image. */
const CODE_OR_LINK =
  /`[^`]{1,500}`|(!?)\[((?:[^[\]]|!\[[^[\]]{0,300}\]){0,500})\]\(([^()\s]{1,2000})(?: "[^"]{0,200}")?\)/g;

export function restyleLinks(line: string, url: string, options: ConvertOptions): string {
  const { links = "all", images = "all" } = options;
  return line.replace(CODE_OR_LINK, (whole, bang: string, label: string | undefined, target: string) => {
    if (label === undefined || !URL.canParse(target, url)) return whole;
    const resolved = new URL(target, url);
    const staysRelative =
      URL.canParse(target) || target.startsWith("#") || resolved.protocol === "file:" || url.length > MAX_BASE_CHARS;
    const address = staysRelative ? target : resolved.href;
    const tail = `(${address}${whole.slice(bang.length + label.length + target.length + 3)}`;
    if (bang) return images === "all" ? `![${label}]${tail}` : images === "alt" ? label : "";
    const text = restyleLinks(label, url, options);
    const isInternal = URL.canParse(url) && resolved.host === new URL(url).host;
    return links === "none" || (links === "external" && isInternal) ? text : `[${text}]${tail}`;
  });
}

/** Keeps the words of what is embedded, and drops its bytes. `defined` are the references that stand for some. */
function withoutData(line: string, defined: ReadonlySet<string>, { images }: ConvertOptions): string {
  const wordsOf = (_: string, bang: string, label: string): string => (bang && images === "none" ? "" : label);
  const bare = /data:/i.test(line)
    ? line.replace(DATA_DEFINITION, "").replace(DATA_LINK, wordsOf).replace(DATA_ATTRIBUTE, "")
    : line;
  if (defined.size === 0) return bare;
  return bare.replace(REFERENCE, (whole, bang: string, label: string, name: string | undefined) =>
    defined.has((name || label).toLowerCase()) ? wordsOf(whole, bang, label) : whole,
  );
}

export const markdown: Format = {
  name: "markdown",
  carriesWalls: true,
  mediaType: /markdown$/,
  extensions: ["md", "markdown", "mdx"],
  async convert({ text: saved, url }, options) {
    // A definition may have its address on the next line.
    const text = saved.replace(/\r\n?/g, "\n").replace(/\]:\n *(?=<?data:)/g, "]: ");
    const [frontMatter = "", yaml = ""] = FRONT_MATTER.exec(text) ?? [];
    const fields = new Map([...yaml.matchAll(FIELD)].map(([, name, value = ""]) => [name, unquoted(value)]));
    const otherFields = yaml.replace(FIELD, "").trim();
    const defined = new Set(Array.from(text.matchAll(DATA_DEFINITION), ([, name = ""]) => name.toLowerCase()));
    let fence: string | undefined;
    let heading: string | undefined;
    const lines = text
      .slice(frontMatter.length)
      .split("\n")
      .map((line) => {
        const marks = FENCE.exec(line)?.[1];
        if (marks && (!fence || marks.startsWith(fence))) fence = fence ? undefined : marks;
        if (fence) return line;
        if (line.startsWith("# ")) heading ??= line.slice(2);
        const bare = withoutData(line, defined, options);
        return bare.includes("](") ? restyleLinks(bare, url, options) : bare;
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
