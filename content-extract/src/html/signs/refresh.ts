import { type Element, findAll, textOf } from "../tree.ts";

/** A later refresh ends a session or renews the news. It does not say that the page is elsewhere. */
export const MAX_REFRESH_SECONDS = 30;
const REFRESH = /^\s*(\d+)[\d.]*\s*[;,]?\s*(?:url\s*=\s*)?['"]?([^'"\s;,][^'"]*)/i;
/** A script that does nothing but leave, at once or after a while. */
const LEAVES =
  /^(?:(?:window\.)?setTimeout\((?:function\(\)\{|\(\)=>\{?|"))?(?:(?:window|document|top|self)\.)?location(?:\.href=|=|\.replace\(|\.assign\()['"]([^'"]+)['"]\)?;?(?:[}"]?,(\d+)\);?)?$/;

/** The address in a `Refresh` header or its `<meta>`, if the wait is brief. */
export function refreshAddress(value: string | undefined): string | undefined {
  const [, seconds, address] = REFRESH.exec(value?.slice(0, 4000) ?? "") ?? [];
  return Number(seconds) <= MAX_REFRESH_SECONDS && !/^[\d.]+\s*;?$/.test(value ?? "") ? address?.trim() : undefined;
}

/** Where the page sends its reader without being asked. One in `<noscript>` is for browsers without scripts. */
export function findRefresh(root: Element): string | undefined {
  for (const node of findAll(root, ({ tag }) => tag === "meta" || tag === "script" || tag === "noscript")) {
    const script = node.tag === "script" ? textOf(node) : "";
    const [, leaves, ms = "0"] = (script.length < 1000 && LEAVES.exec(script.replace(/\s/g, ""))) || [];
    if (leaves && Number(ms) <= 1000 * MAX_REFRESH_SECONDS) return leaves;
    const address = node.attrs["http-equiv"]?.toLowerCase() === "refresh" && refreshAddress(node.attrs.content);
    if (address) return address;
  }
  return undefined;
}
