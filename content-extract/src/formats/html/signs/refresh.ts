import { type Element, find, findAll, textOf } from "../tree.ts";

/** A later refresh ends a session or renews the news. It does not say that the page is elsewhere. */
export const MAX_REFRESH_SECONDS = 120;
const REFRESH = /^\s*(\d+)[\d.]*\s*[;,]?\s*(?:url\s*=\s*)?['"]?([^'"\s;,][^'"]*)/i;
/** To an address that is spelt out, with at most the present query or fragment added. */
const LEAVES =
  /\blocation(?:(?:\.href)?=|\.replace\(|\.assign\()['"]([^'"]+)['"](?=$|[;)},"']|\+[^;]{0,40}(?:hash|anchor|search))/g;
/** It leaves only for some visitors, or when they act. */
const CONDITION =
  /click|submit|change|key(?:up|down|press)|agent|width|cookie|storage|language|referrer|top[!=]=|[!=]=(?:window\.)?top|fetch|ajax/i;
const MAX_SCRIPT_CHARS = 1000;

/** Where a brief script sends every visitor, at once or after a countdown. */
function destinationOf(script: string): string | undefined {
  const code = script.length < MAX_SCRIPT_CHARS ? script.replace(/\s/g, "") : "";
  const [only, other] = code.matchAll(LEAVES);
  if (!only || other) return undefined;
  const rest = code.replace(only[0], "");
  const isSoon = (rest.match(/\d+(?:\*\d+)*/g) ?? []).every(
    (product) => product.split("*").reduce((ms, factor) => ms * Number(factor), 1) <= 1000 * MAX_REFRESH_SECONDS,
  );
  const isCertain = /set(?:Timeout|Interval)|onload/.test(rest) || !/function|=>|if\(|&&/.test(rest);
  return isSoon && isCertain && !CONDITION.test(rest) ? only[1] : undefined;
}

/** The address in a `Refresh` header or its `<meta>`, if the wait is brief. */
export function refreshAddress(value: string | undefined): string | undefined {
  const [, seconds, address] = REFRESH.exec(value?.slice(0, 4000) ?? "") ?? [];
  return Number(seconds) <= MAX_REFRESH_SECONDS && !/^[\d.]+\s*;?$/.test(value ?? "") ? address?.trim() : undefined;
}

/** Where the page sends its reader without being asked. One in `<noscript>` is for browsers without scripts. */
export function findRefresh(root: Element): string | undefined {
  const onLoad = destinationOf(find(root, ({ tag }) => tag === "body")?.attrs.onload ?? "");
  if (onLoad) return onLoad;
  for (const node of findAll(root, ({ tag }) => tag === "meta" || tag === "script" || tag === "noscript")) {
    const leaves = node.tag === "script" && destinationOf(textOf(node));
    if (leaves) return leaves;
    const address = node.attrs["http-equiv"]?.toLowerCase() === "refresh" && refreshAddress(node.attrs.content);
    if (address) return address;
  }
  return undefined;
}
