import { decodeHTML } from "entities/decode";
import { stripInvisible } from "./clean/hidden.ts";
import { isoDate } from "./dates.ts";
import { isObject, type JsonObject, listOf, readLinkedData, typeOf } from "./linked-data.ts";
import { parseUrl, resolveAddress } from "./markdown/addresses.ts";
import { collapseSpace, type Element, find, findAll, isText, textOf, wordSet } from "./tree.ts";

export interface Metadata {
  title?: string;
  author?: string;
  /** ISO 8601: a date, with the time where the page gives one with its zone. */
  published?: string;
  /** Likewise, if the page says that it was changed on a later day. */
  modified?: string;
  language?: string;
  canonicalUrl?: string;
}

/** What a page says about itself outside its visible text. */
export interface Head {
  title: string | undefined;
  /** `<meta>` contents by lower-case name, property or itemprop. */
  meta: ReadonlyMap<string, string>;
  things: JsonObject[];
  language: string | undefined;
  canonical: string | undefined;
  base: string | undefined;
}

const MAX_FIELD_CHARS = 300;
const MAX_BYLINE_CHARS = 80;
const HEAD_TAGS = wordSet("title meta link base svg");
const WORK = /Article|Posting|Report|Question|Recipe|Review|Book|Episode/;
const TITLE_SEPARATOR = /\s[-–—|·•»:]{1,2}\s|[|｜_]|(?<=\p{sc=Han})-/u;
const AUTHOR_NAMES = ["author", "article:author", "citation_author", "dc.creator", "parsely-author", "byl"];
const DATE_NAMES = [
  ...wordSet(`article:published_time datepublished citation_publication_date citation_date pubdate publishdate
    publish_date publish-date parsely-pub-date og:published_time og:release_date dc.date.issued dc.date date`),
];
const MODIFIED_NAMES = [
  ...wordSet(
    "article:modified_time datemodified og:updated_time dcterms.modified dc.date.modified last-modified revised",
  ),
];
const UPDATE_LINE = /^(?:last )?(?:updated|modified|revised|edited)\b|^(?:最[后近])?(?:更新|修改|编辑)/i;
const UPDATE_LABEL = /(?:updated|modified|revised|更新|修改)(?: on| at|于|时间)?[\s:：]*$/i;
const BYLINE = /(?:^|[\s_-])(?:author|byline)(?:[_-]{0,2}(?:name|link))?(?:\s|$)/i;
const DATELINE = /date|time|publish|posted|byline|(?:^|[\s_-])(?:meta|info|source)/i;
const ASIDE = /comment|related|sidebar|footer/i;

export function readHead(parsed: Element): Head {
  const nodes = findAll(parsed, (node) => HEAD_TAGS.has(node.tag));
  const meta = new Map<string, string>();
  for (const { tag, attrs } of nodes) {
    if (tag !== "meta" || !attrs.content) continue;
    for (const name of [attrs.property, attrs.name, attrs.itemprop, attrs["http-equiv"]]) {
      if (name && !meta.has(name.toLowerCase())) meta.set(name.toLowerCase(), attrs.content);
    }
  }
  const title = nodes.find((node) => node.tag === "title");
  const html = find(parsed, (node) => node.tag === "html");
  return {
    title: title && textOf(title),
    meta,
    things: readLinkedData(parsed),
    language: html?.attrs.lang || html?.attrs["xml:lang"],
    canonical: nodes.find((node) => node.attrs.rel?.toLowerCase() === "canonical")?.attrs.href,
    base: nodes.find((node) => node.tag === "base")?.attrs.href,
  };
}

/** One line of plain text. Sites often escape the entities in their metadata twice. */
function field(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  const decoded = decodeHTML(value.trim().slice(0, 4 * MAX_FIELD_CHARS));
  return collapseSpace(stripInvisible(decoded).text).slice(0, MAX_FIELD_CHARS) || undefined;
}

function withoutSiteName(title: string, siteName: string | undefined): string {
  if (!siteName || !title.endsWith(siteName)) return title;
  return /^(.+?) ?[-–—|·•»_｜] ?$/.exec(title.slice(0, -siteName.length))?.[1] ?? title;
}

function readTitle(head: Head, work: JsonObject | undefined, visible: Element): string | undefined {
  const stated = [head.meta.get("og:title"), work?.headline, head.meta.get("twitter:title"), head.title]
    .map(field)
    .filter((title) => title !== undefined);
  const headings = findAll(visible, (node) => node.tag === "h1")
    .slice(0, 5)
    .map((node) => field(textOf(node)))
    .filter((heading) => heading !== undefined);
  const siteName = field(head.meta.get("og:site_name"));
  // A heading that a stated title repeats is the title without the site's name.
  const isRepeated = (heading: string): boolean =>
    stated.some((title) => {
      const isFirstPart = title.startsWith(heading) && title.slice(heading.length).search(TITLE_SEPARATOR) === 0;
      return isFirstPart || (title.includes(heading) && heading.length > title.length / 2);
    });
  const [repeated] = headings.filter((h) => h !== siteName && isRepeated(h)).sort((a, b) => b.length - a.length);
  const title = stated.find((candidate) => candidate !== siteName) ?? headings[0] ?? stated[0];
  return repeated ?? (title && withoutSiteName(title, siteName));
}

/** The first value that `read` finds in the page, leaving aside comments and teasers for other pages. */
function firstInPage(parent: Element, read: (node: Element, names: string) => string | undefined): string | undefined {
  let before = "";
  for (const node of parent.children) {
    if (isText(node)) before = node.text;
    if (isText(node) || node.tag === "nav" || node.tag === "aside") continue;
    const isUpdate = node.tag === "time" && UPDATE_LABEL.test(before.slice(-30));
    const { class: classes = "", id = "", itemprop = isUpdate ? "dateModified" : "", rel = "" } = node.attrs;
    const names = classes || id || itemprop || rel ? `${classes} ${id} ${itemprop} ${rel}` : "";
    if (names && ASIDE.test(names) && !find(node, (inner) => inner.tag === "h1")) continue;
    const value = (names || node.tag === "time" ? read(node, names) : undefined) ?? firstInPage(node, read);
    if (value) return value;
  }
  return undefined;
}

function personName(value: unknown): string | undefined {
  const name = field(value)?.replace(/^(?:(?:written |posted )?by:? |作者[:：]? ?)/i, "");
  return name && name.length <= MAX_BYLINE_CHARS && !/^https?:|\d{4}/.test(name) ? name : undefined;
}

function readAuthor(head: Head, work: JsonObject | undefined, visible: Element): string | undefined {
  const names = listOf(work?.author)
    .slice(0, 10)
    .map((author) => {
      if (!isObject(author)) return personName(author);
      const id = author["@id"];
      return personName(author.name ?? head.things.find((thing) => id && thing["@id"] === id)?.name);
    })
    .filter(Boolean);
  if (names.length > 0) return [...new Set(names)].join(", ");
  const isByline = (node: Element): boolean => BYLINE.test(`${node.attrs.class} ${node.attrs.rel}`);
  return (
    AUTHOR_NAMES.map((name) => personName(head.meta.get(name))).find(Boolean) ??
    firstInPage(visible, (node, marks) =>
      BYLINE.test(marks) && !find(node, isByline) ? personName(textOf(node)) : undefined,
    )
  );
}

function readPublished(head: Head, work: JsonObject | undefined, visible: Element): string | undefined {
  const stated = [
    work?.datePublished,
    ...DATE_NAMES.map((name) => head.meta.get(name)),
    ...head.things.map((thing) => thing.datePublished),
  ];
  return (
    stated.map((value) => isoDate(field(value))).find(Boolean) ??
    firstInPage(visible, (node, names) => {
      if ((node.tag !== "time" && !DATELINE.test(names)) || names.includes("dateModified")) return undefined;
      if (find(node, (inner) => inner.tag === "time" || inner.tag === "div")) return undefined;
      const text = collapseSpace(textOf(node));
      return (
        isoDate(node.attrs.datetime ?? node.attrs.content) ??
        (text.length <= 2 * MAX_BYLINE_CHARS ? isoDate(text) : undefined)
      );
    })
  );
}

function readModified(head: Head, work: JsonObject | undefined, visible: Element): string | undefined {
  const stated = [
    work?.dateModified,
    ...MODIFIED_NAMES.map((name) => head.meta.get(name)),
    ...head.things.map((thing) => thing.dateModified),
  ];
  return (
    stated.map((value) => isoDate(field(value))).find(Boolean) ??
    firstInPage(visible, (node, names) => {
      if (!/updat|modif|lastmod/i.test(names)) return undefined;
      if (node.attrs.itemprop === "dateModified" || node.tag === "time") {
        return isoDate(node.attrs.datetime ?? node.attrs.content) ?? isoDate(field(textOf(node)));
      }
      const text = field(textOf(node));
      return text && text.length <= MAX_BYLINE_CHARS && UPDATE_LINE.test(text) ? isoDate(text) : undefined;
    })
  );
}

function readLanguage(head: Head): string | undefined {
  const tag = (head.language ?? head.meta.get("content-language") ?? head.meta.get("og:locale"))?.trim();
  return tag && /^[a-z]{2,3}(?:[-_][a-z\d]{2,8}){0,3}$/i.test(tag) ? tag.replaceAll("_", "-") : undefined;
}

export function readMetadata(head: Head, visible: Element, url: string): Metadata {
  const work = head.things.find((thing) => WORK.test(typeOf(thing)));
  const canonical = resolveAddress(head.canonical ?? head.meta.get("og:url"), parseUrl(url)?.href);
  const [published, modified] = [readPublished(head, work, visible), readModified(head, work, visible)];
  return {
    title: readTitle(head, work, visible),
    author: readAuthor(head, work, visible),
    published,
    modified: modified && modified.slice(0, 10) > (published?.slice(0, 10) ?? "") ? modified : undefined,
    language: readLanguage(head),
    canonicalUrl: canonical?.protocol.startsWith("http") ? canonical.href : undefined,
  };
}
