import { withoutLinks, writtenLinksOf } from "../../../shared/markdown/inline.ts";
import { definitionIn } from "../../../shared/markdown/links.ts";
import { linksIn } from "../../../shared/text/links.ts";

const NAMES_NOTES = /change[-_ ]?log|changes|history|news|release|whats-?new|更新日志/i;
/** A note that has any other word may tell of a change. */
const POINTING = new Set(
  `a about all and are at available be can changelog change changes check complete detail detailed details file find for found
  full here history https in info information is it list log look md more news notes of on our out please read refer release
  rst see the this to txt v version view you 详见 请查看 更新日志`.split(/\s+/),
);

/** Whether a note says no more than "see the changelog", or than the version's number. */
export function isPointer(note: string): boolean {
  if (/^\W{0,4}(?:v|version )?\d+(?:\.\d+)+\W{0,4}$/i.test(note)) return true;
  if (note.length > 500 || !NAMES_NOTES.test(note)) return false;
  const words =
    withoutLinks(note)
      .replace(/https?:\S+/g, "")
      .toLowerCase()
      .match(/\p{L}+/gu) ?? [];
  return words.every((word) => POINTING.has(word));
}

/** Every address in a text, made whole, with the words that name it. */
function addressesIn(text: string, base: string): { label: string; url: URL }[] {
  const files = text.matchAll(/(?<=^|[\s`'"<])(?:\.\.?\/)*(?:[\w.-]+\/)*[\w-]+\.(?:md|rst|txt)\b/gm);
  const named = [
    ...writtenLinksOf(text),
    ...text.split("\n").flatMap((line) => definitionIn(line) ?? []),
    ...linksIn(text).map(({ url, index }) => ({ label: text.slice(Math.max(0, index - 30), index), target: url })),
    ...[...files].map(([target]) => ({ label: "", target })),
  ];
  return named.flatMap(({ label, target }) => {
    // In a repository, a path that starts with a slash starts at its root.
    const root = /^.*?\/blob\/[^/]+/.exec(base)?.[0];
    const whole = root && /^\/(?!\/)/.test(target) ? root + target : target;
    const url = URL.canParse(whole, base) ? new URL(whole, base) : undefined;
    return url?.protocol.startsWith("http") && !target.startsWith("#") ? { label, url } : [];
  });
}

const lastPartOf = ({ pathname }: URL): string => pathname.replace(/\/(?:index\.\w+)?$/, "").replace(/.*\//, "");

/** The other changelogs that a text leads to. `base` is its own address. */
export function changelogsIn(text: string, base: string): string[] {
  const found = addressesIn(text, base)
    .filter(({ url }) => NAMES_NOTES.test(lastPartOf(url)) && !/^\/[^/]+\/[^/]+\/releases\/?$/.test(url.pathname))
    .map(({ url }) => url.href.replace(/#.*/, ""));
  return [...new Set(found)].filter((url) => url !== base);
}

const GUIDE_NAME = /migrat(?:e|ion|ing)(?!s)|upgrad(?:e|ing)|breaking[-_]changes/i;
const GUIDE_LABEL = /(?:migrat|upgrad)\w* (?:guide|notes|doc|instructions)|(?:迁移|升级)(?:指南|文档)/i;

export const namesGuide = (file: string): boolean =>
  GUIDE_NAME.test(file) && /^[^.]+$|\.(?:mdx?|rst|txt|adoc)$/i.test(file);

/** The guides to upgrading that a version's notes link to. */
export function guidesIn(notes: string, base: string): string[] {
  if (!/migrat|upgrad|breaking[-_]|迁移|升级/i.test(notes)) return [];
  return addressesIn(notes, base).flatMap(({ label, url }) => {
    const path = url.hostname === "github.com" ? url.pathname.replace(/^(?:\/[^/]+){2}/, "") : url.pathname;
    const isGuide = GUIDE_LABEL.test(label) || GUIDE_NAME.test(path + url.hash);
    return isGuide && !/^\/(?:pull|issues|commit|compare)\//.test(path) ? url.href : [];
  });
}
