import type { FailureInfo } from "../../../../shared/failure.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import type { View } from "../../../../shared/output/view.ts";
import { clip } from "../../../../shared/text/weight.ts";
import type { BrowserSearch } from "../../browser/search/search.ts";
import type { PageResponse, Seen } from "../../browser/step.ts";
import { withoutLogin } from "../../reading/read-url.ts";
import type { BrowserInput } from "./input.ts";
import { withShortMenus } from "./menus.ts";
import type { BrowserOutput, ListedResponse } from "./output.ts";

type BrowserView = View<BrowserOutput>;

const MAX_URL_WEIGHT = 2000;
const MAX_TITLE_WEIGHT = 300;
export const MAX_LISTED_REFUSALS = 10;

/** What every answer starts with. The page chooses its title, address and notes, so each gets a share of the budget. */
export function headOf({ action, session }: BrowserInput, seen: Seen, { budget }: BrowserView): BrowserOutput {
  const notes = seen.notes.slice(0, Math.floor(budget / 1000)).map((text) => clip(text, budget / 8));
  const refused = seen.refused
    .slice(0, Math.min(MAX_LISTED_REFUSALS, Math.floor(budget / 1000)))
    .map(({ url, reason }) => ({ url: clip(url, Math.min(200, budget / 16)), reason: clip(reason, budget / 16) }));
  return {
    ok: true,
    action,
    session,
    url: clip(withoutLogin(seen.url), Math.min(MAX_URL_WEIGHT, budget / 10)),
    title: clip(seen.title, Math.min(MAX_TITLE_WEIGHT, budget / 16)) || undefined,
    http_status: seen.status,
    notes: notes.length > 0 ? notes : undefined,
    refused_count: seen.refused.length || undefined,
    refused: refused.length > 0 ? refused : undefined,
    file: seen.file,
  };
}

export function withOutline(head: BrowserOutput, seen: Seen, offset: number, view: BrowserView): BrowserOutput {
  const { outline = [], changed } = seen;
  const lines = head.action === "snapshot" || changed ? new Map(outline.entries()) : withShortMenus(outline);
  const indexes = changed ?? [...lines.keys()].slice(offset);
  return fullest(view, Math.min(1, indexes.length), indexes.length, (count) => {
    const shown = indexes.slice(0, count).map((index) => clip(lines.get(index) ?? "", view.budget / 5));
    const resume = indexes[count];
    const next = ["browser", "snapshot", "--session", head.session ?? "", "--offset", `${resume}`];
    return {
      ...head,
      ...(resume !== undefined && { omitted: indexes.length - count, next: view.next(next) }),
      ...(changed ? { changes: shown } : { outline: shown }),
    };
  });
}

/** An offset counts one for each response and one for each character of its body, so a long body spans parts. */
export function withResponses(
  head: BrowserOutput,
  responses: readonly PageResponse[],
  { offset = 0, target, bodies }: BrowserInput,
  view: BrowserView,
): BrowserOutput {
  let total = 0;
  const spans = responses.map((response) => {
    const start = total;
    total += 1 + (response.body?.length ?? 0);
    return { response, start, end: total };
  });
  const asked = [...(target ? [`--target=${target}`] : []), ...(bodies ? ["--bodies"] : [])];
  return fullest(view, Math.min(offset + 1, total), total, (limit) => {
    const shown = spans.filter(({ start, end }) => end > offset && start < limit);
    const listed = shown.map(({ response, start }) => partOf(response, offset - start, limit - start, view.budget));
    const [last, lastListed] = [shown.at(-1), listed.at(-1)];
    const isCut = last !== undefined && limit < last.end;
    const resume = isCut ? last.start + (lastListed?.body_offset ?? 0) + (lastListed?.body?.length ?? 0) : limit;
    const next = ["browser", "network", "--session", head.session ?? "", ...asked, "--offset", `${resume}`];
    const omitted = spans.filter(({ start }) => start >= limit).length || undefined;
    return { ...head, ...(limit < total && { omitted, next: view.next(next) }), responses: listed };
  });
}

function partOf(response: PageResponse, from: number, to: number, budget: number): ListedResponse {
  const { body, url, error } = response;
  const listed = { ...response, url: clip(url, budget / 8), error: error && clip(error, budget / 10) };
  if (body === undefined || (from <= 0 && to >= body.length)) return listed;
  const start = Math.max(0, from);
  // Never between the halves of a surrogate pair.
  const end = /[\ud800-\udbff]/.test(body.charAt(to - 1)) ? to + 1 : to;
  return { ...listed, body: body.slice(start, end), body_offset: start, body_chars: body.length };
}

export function withResults({ engine, results, notes }: BrowserSearch, view: BrowserView): BrowserOutput {
  const shortened = results.map((result) => ({ ...result, snippet: clip(result.snippet, view.budget / 12) }));
  return fullest(view, 0, results.length, (count) => ({
    ok: true,
    action: "search",
    notes: notes.length > 0 ? notes.map((text) => clip(text, view.budget / 8)) : undefined,
    omitted: results.length - count || undefined,
    engine,
    results: shortened.slice(0, count),
  }));
}

/** What a browser adds to a wall's hint: its user can get past it. */
export function withHandOver(wall: FailureInfo): FailureInfo {
  if (wall.kind !== "blocked" && wall.kind !== "login_required") return wall;
  const hint = "Use another source, or let the user do it: `browser open URL --session S --headed --profile NAME`.";
  return { ...wall, hint };
}
