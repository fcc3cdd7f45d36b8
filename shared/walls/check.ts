import { Failure } from "../failure.ts";
import { kindOfStatus, retryAfterMs } from "../net/reply.ts";
import { weigh } from "../text/weight.ts";
import { errorPageIn, explainsError } from "./error-pages.ts";
import { lostPath } from "./lost-path.ts";
import {
  CONSENT_SUBJECT,
  CONTAINERS,
  type Container,
  LOGIN_PATH,
  PAYWALL_OPENINGS,
  USES_COOKIES,
  WALLS,
  type Wall,
} from "./signs.ts";
import { decodePunctuation, opensWith, type PageVoice, readWording } from "./wording.ts";

/** What is known of a page. A hosted reader gives only `url` and `text`. */
export interface PageEvidence {
  /** The URL that was asked for, or a file's name. */
  url: string;
  finalUrl?: string | undefined;
  status?: number | undefined;
  /** Lower-case names. */
  headers?: Readonly<Record<string, string | undefined>> | undefined;
  html?: string | undefined;
  title?: string | undefined;
  /** The extracted content, as Markdown or plain text. */
  text: string;
  /** All that the page shows, if its structure was looked at. */
  cover?: "consent" | "splash" | undefined;
}

type Verdict = Pick<Wall, "kind" | "says">;

// Weights of visible text. Past the first, a page has a body of its own and wording proves nothing.
const WALL_WEIGHT = 1200;
const SCRIPTED_WALL_WEIGHT = 2500;
const NEARLY_EMPTY_WEIGHT = 150;
const TEASER_WEIGHT = 6000;
// Characters. A wall says what it is early, and a paywall last.
const TEXT_READ = 20_000;
const HTML_READ = 300_000;
const PAYWALL_TAIL = 700;

const SHELL: Verdict = { kind: "empty_shell", says: "sent a page that its scripts have yet to fill" };
const POLICY = /(?:cookies?|privacy)[-_ ]?(?:policy|statement)|\/(?:cookies|privacy)(?:\.html?|\/)?$|隐私政策/i;
const EMPTY_MOUNT =
  /<(?:div|main)\s[^<>]{0,200}?\bid=["']?(?:root|app|__next|__nuxt|___gatsby|svelte)\b[^<>]{0,200}>\s{0,200}<\/|<app-root[\s>]/;
const FURNITURE_TAG_OR_TEXT = /<(\/?)(?:nav|footer|title|script|style|noscript)(?=[\s>])|>[^<]+/gi;

/**
 * Says why a page is not the content that was asked for, or nothing if it is.
 * A `paywall` with no `httpStatus` is partial: the text is real, and stops early.
 */
export function checkWall(page: PageEvidence): Failure | undefined {
  const url = URL.canParse(page.url) ? new URL(page.url) : undefined;
  const verdict = fromRedirect(page) ?? fromHeaders(page) ?? fromBody(page, url) ?? fromStatus(page.status);
  const refused = page.status !== undefined && page.status >= 400;
  if (!verdict && !refused) return undefined;
  const says = verdict?.says ?? "answered with an error";
  const message = `${url?.host || "The page"} ${says}${refused ? ` (HTTP ${page.status})` : ""}`;
  return new Failure(verdict?.kind ?? kindOfStatus(page.status ?? 0), message, {
    httpStatus: refused ? page.status : undefined,
    retryAfterMs: retryAfterMs({ headers: page.headers ?? {} }),
  });
}

function fromRedirect({ finalUrl }: PageEvidence): Verdict | undefined {
  if (!finalUrl || !URL.canParse(finalUrl)) return undefined;
  const { pathname, search } = new URL(finalUrl);
  return WALLS.find((wall) => wall.redirect?.test(pathname + search));
}

function fromLostPath(url: URL | undefined, landed: URL | undefined): Verdict | undefined {
  const lost = url && landed && lostPath(url, landed);
  if (!lost || lost === "above") return undefined;
  const says = `redirects this address to its ${lost === "home" ? lost : "error"} page, ${landed.pathname.slice(0, 100)}`;
  return { kind: lost === "fault" ? "server_error" : "gone", says };
}

function fromHeaders({ headers = {} }: PageEvidence): Verdict | undefined {
  return WALLS.find((wall) =>
    Object.entries(wall.headers ?? {}).some(([name, value]) => value.test(headers[name]?.toLowerCase() ?? "")),
  );
}

function fromStatus(status: number | undefined): Verdict | undefined {
  if (status === 404 || status === 410) return { kind: "gone", says: "has no such page" };
  if (status === 429) return { kind: "rate_limited", says: "says that there were too many requests" };
  if (status === 401) return { kind: "login_required", says: "asks for a login" };
  if (status === 402) return { kind: "paywall", says: "asks for payment" };
  if (status === 403 || status === 451 || status === 999) return { kind: "blocked", says: "refused the request" };
  return undefined;
}

function fromBody(page: PageEvidence, url: URL | undefined): Verdict | undefined {
  const { status = 200, html } = page;
  if (status === 404 || status === 410 || status === 429) return undefined;
  const landed = page.finalUrl && URL.canParse(page.finalUrl) ? new URL(page.finalUrl) : url;
  const site = containerOf(landed);
  const container = html === undefined ? undefined : site;
  const lacksContainer = container !== undefined && !container.markup.test(html ?? "");
  const head = html?.slice(0, HTML_READ) ?? "";
  const wording = readWording(
    page.text.slice(0, TEXT_READ),
    page.title ?? titleOf(head),
    `${headlineOf(head)} | ${titleOf(head)}`,
  );
  if (status < 400 && container && !lacksContainer) return paywallIn(page, wording);

  const bodyless = status >= 400 || lacksContainer;
  const markup = bodyless || wording.weight <= SCRIPTED_WALL_WEIGHT ? tagsOf(head) : "";
  const isShort = wording.weight <= WALL_WEIGHT + (site?.footerWeight ?? 0);
  // A splash line may say "Just a moment", as a challenge does.
  const isWaiting = page.cover === "splash" && !WALLS.some(({ openings }) => opensWith(wording, openings));
  const wall =
    WALLS.find((candidate) => candidate.markup?.some((piece) => markup.includes(piece))) ??
    (bodyless || (isShort && !isWaiting && !explainsError(wording))
      ? fromWording(wording, landed, lacksContainer)
      : undefined);
  if (status >= 400) return wall?.kind === "empty_shell" ? undefined : wall;
  return (
    paywallIn(page, wording) ??
    wall ??
    loginIn(url, landed, wording) ??
    (lacksContainer ? container.otherwise : undefined) ??
    fromLostPath(url, landed) ??
    errorPageIn(wording, markup || head.slice(head.indexOf("<body")).slice(0, 2000)) ??
    fromCover(page, url, markup || tagsOf(page.cover ? head : ""), wording) ??
    fromWeakSigns(url, markup, wording) ??
    emptinessOf(page, markup, wording)
  );
}

function isOn(url: URL | undefined, hosts: readonly string[] = []): boolean {
  return hosts.some((host) => url?.hostname === host || url?.hostname.endsWith(`.${host}`));
}

function containerOf(url: URL | undefined): Container | undefined {
  return CONTAINERS.find(({ hosts, path }) => isOn(url, hosts) && path.test(url?.pathname ?? ""));
}

function titleOf(html: string): string {
  return /<title[^<>]{0,100}>([^<]{0,300})/i.exec(html)?.[1] ?? "";
}

function headlineOf(html: string): string {
  return /<h1[^<>]{0,200}>(.{0,400}?)<\/h1>/is.exec(html)?.[1]?.replace(/<[^<>]*>|\s+/g, " ") ?? "";
}

/** Without its structure, a notice is known by its subject: it has no other, and it speaks for the site. */
function readsAsConsent({ proseWeight, sentences }: PageVoice): boolean {
  const said = sentences.filter((sentence) => weigh(sentence) > 25);
  const onSubject = said.filter((sentence) => CONSENT_SUBJECT.test(sentence));
  const speaksForSite = said.slice(0, 3).some((sentence) => USES_COOKIES.test(sentence));
  return proseWeight <= WALL_WEIGHT && speaksForSite && onSubject.length > 0.7 * said.length;
}

function fromCover(page: PageEvidence, url: URL | undefined, markup: string, wording: PageVoice): Verdict | undefined {
  if (page.cover === "splash") return SHELL;
  // Whoever asks for the cookie policy has been given it.
  const isPolicy = POLICY.test(url?.pathname ?? "") || wording.titles.some((title) => POLICY.test(title));
  if (page.cover !== "consent" && (isPolicy || markup.includes("<article") || !readsAsConsent(wording)))
    return undefined;
  return EMPTY_MOUNT.test(markup) ? SHELL : { kind: "blocked", says: "shows only a notice that asks for consent" };
}

/** The HTML without its code samples, where an article may show a wall's markup. */
function tagsOf(html: string): string {
  const pieces = html.toLowerCase().split(/<(?:pre|code)[\s>]/);
  const kept = pieces.map((piece, index) => (index === 0 ? piece : piece.slice(piece.search(/<\/(?:pre|code)>|$/))));
  return decodePunctuation(kept.join(""));
}

function fromWording(wording: PageVoice, url: URL | undefined, lacksContainer: boolean): Verdict | undefined {
  const nearlyEmpty = wording.weight <= NEARLY_EMPTY_WEIGHT;
  const hasNoBody = lacksContainer || wording.weight <= WALL_WEIGHT;
  const hasLabel = (wall: Wall, label: string): boolean =>
    ((nearlyEmpty || wall.kind !== "empty_shell") && wording.labels.includes(label)) ||
    ((nearlyEmpty || (hasNoBody && isOn(url, wall.hosts))) && wording.sentences.includes(label));
  return (
    WALLS.find((wall) => opensWith(wording, wall.openings)) ??
    WALLS.find((wall) => wall.labels?.some((label) => hasLabel(wall, label)))
  );
}

function fromWeakSigns(url: URL | undefined, markup: string, wording: PageVoice): Verdict | undefined {
  // Whoever asks for the login page has been given what they asked for.
  if (wording.weight > NEARLY_EMPTY_WEIGHT || LOGIN_PATH.test(url?.pathname ?? "")) return undefined;
  const said = [...wording.labels, ...wording.sentences];
  return WALLS.find(
    ({ ifNearlyEmpty: sign }) =>
      sign && (sign.markup?.test(markup) ?? true) && said.some((words) => sign.sentence?.test(words) ?? true),
  );
}

/** A sign-in path is also a fine name for an article, so it counts only after a redirect to a short page. */
function loginIn(url: URL | undefined, landed: URL | undefined, wording: PageVoice): Verdict | undefined {
  if (!url || !landed || wording.weight > SCRIPTED_WALL_WEIGHT) return undefined;
  const redirected = LOGIN_PATH.test(landed.pathname) && !LOGIN_PATH.test(url.pathname);
  return redirected ? { kind: "login_required", says: "redirects to its login page" } : undefined;
}

function paywallIn({ text, html = "" }: PageEvidence, wording: PageVoice): Verdict | undefined {
  if (wording.weight > TEASER_WEIGHT) return undefined;
  // Many sites declare a paywall and serve the whole article all the same.
  const declared = wording.weight <= WALL_WEIGHT && /"isAccessibleForFree"\s?:\s?"?false/i.test(html);
  const cut = declared || opensWith(readWording(text.slice(-PAYWALL_TAIL)), PAYWALL_OPENINGS);
  return cut ? { kind: "paywall", says: "shows only the start of this page without a subscription" } : undefined;
}

/** Whether all of a page's text stands in its menus and footer. */
function isOnlyFurniture(html: string): boolean {
  let [depth, rest] = [0, ""];
  for (const [piece, closes] of html.matchAll(FURNITURE_TAG_OR_TEXT)) {
    if (closes !== undefined) depth = Math.max(0, depth + (closes ? -1 : 1));
    else if (depth === 0 && piece.startsWith(">")) rest += piece.slice(1).trim();
  }
  return weigh(rest) <= NEARLY_EMPTY_WEIGHT;
}

function emptinessOf({ text, html = "" }: PageEvidence, markup: string, wording: PageVoice): Verdict | undefined {
  const nearlyEmpty = wording.weight <= NEARLY_EMPTY_WEIGHT;
  const onlyLabels = wording.sentences.every((sentence) => !sentence || wording.labels.includes(sentence));
  const awaitsScripts = EMPTY_MOUNT.test(markup) ? nearlyEmpty || isOnlyFurniture(html) : nearlyEmpty && onlyLabels;
  if (markup.includes("<script") && awaitsScripts) return SHELL;
  return wording.weight === 0 && !text.includes("![") ? { kind: "empty_shell", says: "gave no text" } : undefined;
}
