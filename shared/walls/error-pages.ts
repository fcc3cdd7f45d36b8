import { STATUS_CODES } from "node:http";
import { weigh } from "../text/weight.ts";
import type { Wall } from "./signs.ts";
import type { PageVoice } from "./wording.ts";

// An error page sent with status 200 has a status line for a title: a code, or a few words, and nothing else.
// An article about the error says more in its title ("How to fix ..."), and has a body.

type Verdict = Pick<Wall, "kind" | "says">;

const GONE: Verdict = { kind: "gone", says: "says that the page does not exist" };
const FAULT: Verdict = { kind: "server_error", says: "sent an error page" };

const anyOf = (patterns: readonly string[]): RegExp => new RegExp(`^(?:${patterns.join("|")})$`, "u");

const APOLOGY =
  /^(?:(?:o+ps|who+ps|uh[- ]oh|oh no|ups|oups|hoppla|hmm+|(?:we(?:'re| are) )?sorry(?:,? but)?|it (?:looks like|seems)|(?:es )?tut uns leid|leider|désolée?s?|lo sentimos|desculpe|spiacenti|извините|к сожалению|[很非]?常?抱歉|对不起|對不起|哎呀|糟糕|申し訳(?:ありません|ございません)|죄송합니다)[\s,.!:，。！、-]*)+/u;
const ERROR_WORD =
  "(?:https?|status|code|error|erreur|erro|errore|fehler|fout|błąd|chyba|kļūda|klaida|virhe|viga|fel|feil|fejl|hiba|eroare|greška|помилка|lỗi|hata|ошибка|错误|錯誤|エラー|오류|页面|page)";
const CODE = new RegExp(
  `^(?:${ERROR_WORD}[\\s:：]*)*(404|410|50[0-4]|52[0-6])(?:\\.\\d+)?(?!\\d)[\\s:：.,!()-]*(?:${ERROR_WORD}$)?|[\\s(（:-]*(?:${ERROR_WORD} )?(404|(?<=[(（])50[0-4])[)）]?$`,
  "u",
);

// biome-ignore format: one line a language
const NOT_FOUND = anyOf([
  "(?:(?:the|this|that) )?(?:requested )?(?:page|file|article|post|product|content|document|resource|url)(?: (?:that )?you(?:'re| are| were|'ve| have)? [a-z ]{4,24}?)? (?:(?:was |is )?not found|(?:could ?n[o']t|can ?not|can't) be (?:found|located)|does ?n[o']t exist|no longer exists|is(?: no longer|n't| not) (?:available|here)|does ?n[o']t seem to exist|(?:is|has gone) missing|has been (?:moved or )?(?:removed|deleted))(?: or [a-z ]{4,40})?",
  "(?:we )?(?:could ?n[o']t|can ?not|can't|(?:were|are) unable to) (?:seem to )?find (?:(?:the|this|that) page(?: you[a-z' ]{4,30})?|what you(?:'re| are| were) looking for)|nothing (?:was )?found(?: at this location)?|no such page|(?:the )?link you followed (?:may be|is) broken(?:,? or [a-z ]{4,40})?",
  "(?:die(?:se)? )?(?:(?:angeforderte|gesuchte|gewünschte|aufgerufene) )?seite (?:(?:wurde |konnte )?(?:leider )?nicht gefunden(?: werden)?|existiert (?:leider )?nicht(?: mehr)?)|nicht gefunden",
  "(?:la |cette )?page (?:demandée |que vous (?:re)?cherchez )?(?:(?:est )?introuvable|non trouvée|n'existe (?:pas|plus)|n'a pas été trouvée)",
  "(?:la |esta |a )?p[áa]gina (?:solicitada |richiesta |que [\\p{L} ]{4,24})?(?:(?:no|não) (?:fue |foi )?encontrada|(?:no|não) existe|non (?:è stata )?trovata|non esiste|niet gevonden|nu a fost găsită)|no se (?:ha )?(?:encontr(?:ó|ado)|(?:pudo|podido) encontrar) (?:la|esta) página",
  "(?:запрашиваемая )?страница не (?:найдена|существует)|сторінк[ау] не знайдено|nie znaleziono strony|strona nie (?:została znaleziona|istnieje)|stránka (?:nebyla )?(?:ne)?nalezena|az oldal nem található",
  "sidan (?:hittades inte|kunde inte hittas)|siden (?:blev|ble) ikke fun[dn]et|sivua ei löy(?:dy|tynyt)|sayfa bulunamadı|η σελίδα δεν βρέθηκε|halaman tidak ditemukan|không tìm thấy trang|ไม่พบหน้า.{0,20}|الصفحة غير موجودة|הדף לא נמצא|पृष्ठ नहीं मिला",
  "(?:[您你]所?要?(?:访问|訪問|查找|查看|请求|浏览|找)的|该|此|当前)?(?:页面|頁面|网页|網頁|文章|内容|帖子)(?:可能)?已?经?(?:不存在|未找到|找不到|没有?找到|无法找到|不见|走丢|丢失|被?删除)[了啦]?(?:或.{2,10})?|(?:找不到|未找到|无法找到)(?:该|此|[您你].{1,5}的)?(?:页面|頁面|网页|網頁)",
  "(?:お探しの|指定された)?ページ[がは](?:見つかりません(?:でした)?|存在しません)|(?:요청하신 )?페이지를 찾을 수 없(?:습니다|음)",
]);

// biome-ignore format: one line a kind
const SERVER_FAULT = anyOf([
  "internal (?:server )?error|(?:runtime|server|database|application) error|bad gateway|gateway time-? ?out|(?:the )?service (?:is )?(?:temporarily |currently )?unavailable|no healthy upstream|web server is down|proxy error|resource limit is reached|(?:connection failed: )?too many connections",
  "something went wrong|an? (?:unexpected |internal )?error (?:has )?occurred|whitelabel error page|server error in '.*' application|there has been a critical error on (?:this|your) website|the website encountered an unexpected error",
  "(?:es ist )?ein (?:unerwarteter )?fehler (?:ist )?aufgetreten|une erreur (?:est survenue|s'est produite)|se ha producido un error|ha ocurrido un error|ocorreu um erro|si è verificato un errore|er is (?:een fout opgetreden|iets misgegaan)|wystąpił błąd|произошла ошибка|(?:发生|發生)(?:错误|錯誤)|出错了|エラーが発生しました|오류가 발생했습니다",
  "error establishing a (?:database|redis) connection|database connection (?:error|failed)|database error: .*|(?:could not|unable to|cannot|can't) connect to (?:the )?(?:database|mysql)(?: server)?",
  "(?:(?:this |the |our )?(?:web)?site (?:is )?|we(?:'re| are) )?(?:currently |temporarily |briefly )?(?:(?:down|unavailable) for (?:scheduled )?|under(?:going)? )maintenance|site maintenance|this site is experiencing technical difficulties",
  "interner server-?fehler|fehler beim aufbau einer datenbankverbindung|dienst nicht verfügbar|erreur (?:interne du serveur|(?:lors )?de (?:la )?connexion à la base de données)|service (?:temporairement )?indisponible",
  "erro(?:re|r)? interno d(?:el|o) serv(?:idor|er)|error al establecer una conexión con la base de datos|servicio no disponible|внутренняя ошибка сервера|ошибка установки соединения с базой данных",
  "(?:内部)?(?:服务器|伺服器|系统)(?:内部|內部)?(?:错误|錯誤|异常|繁忙|出错了?|开小差了?)|(?:建立)?数据库连接时?(?:出错|失败|错误)|服务暂时?不可用|(?:系统|网站)(?:正在)?(?:升级)?维护中|(?:内部)?サーバー(?:内部)?エラー|データベース接続確立エラー|(?:내부 )?서버 오류",
]);

const DENIAL =
  /(?:^|\s)(?:no|not|non|não|ne|nie|nije|ni|nu|nav|nem|nicht|niet|ikke|inte|ekki|ei|pas|не|δεν|tidak|không)(?:\s|$)|不|未|ません|없/;

// On a bare page, these parts make a status line in any order and any grammar.
const MISSING_PAGE = [
  /seite|p[aá]gin|\bsiden|\bsidan|denne side|sivu|str[aá]n(?:k|ic)|stron[ayę](?!\w)|sayfa|페이지|страниц|сторінк|σελίδ|halaman|trang|cette page|la page|页面|頁面|网页|網頁|ページ/,
  new RegExp(`${DENIAL.source}|impossib|ama[dz]|않|нет|无法|無法|\\bn['’]`),
  /f[iu]nd|funn|hitt|gibt es|vind|vond|besta|exist|esist|istn|trouv|trov|encontr|znal|nalez|löy|най[дт]|знай|сущест|нет$|βρ[εέ]θ|temu|bulun|존재|thấy|找|存在|見つ/,
];
const LOST_DATABASE = [
  /data ?ba[sz]|datenbank|ba(?:se|nco) de d|baz[aąy] dan|mysql|баз\S+ данных|数据库|資料庫|データベース|데이터베이스/,
  /conn?e[cxs]|verbind|łącz|anslut|соедин|подключ|连接|連線|接続|연결/,
  /err|fail|cannot|can't|could not|unable|fout|fehler|\bfel\b|błąd|impossib|ошибк|错|錯|失败|エラー|오류/,
];
const ADVICE = /\b(?:fix|solv|resolv|how|why|wie|comment|cómo)|как|怎么|如何|解决|修复|対処/;
const MAX_LOOSE_WEIGHT = 110;

const SERVER_WORD = /serv|серв|gateway|backend|服务|サーバ|서버/;

/** What a program prints as it dies. */
const CRASH =
  /^(?:(?:php )?(?:fatal|parse) error: .* on line \d|sqlstate\[\w+\]|warning: mysqli?_\w+\(|upstream connect error or|application error: a (?:server|client)-side exception)/;
/** An error page apologises and shows the way out. It does not say what such errors are. */
const EXPLAINS =
  /status code|(?:error|code|response) (?:indicates|(?:occurs|happens|appears) when)|how to fix|状态码|ステータスコード|statuscode/;
const HAS_BODY = /<article|class=["']?[^"'<>]{0,200}\b(?:answer|reply)\b/;
const CANONICAL_404 = /rel=["']?canonical["']? href=["']?(?:https?:\/\/[^/"']+)?\/404(?:\.html|\/)?["'\s>]/;
const PICTURED_404 = /<img\s[^<>]{0,300}alt=["'](?:error )?404(?: error| not found)?["']/;
/** A site's own word for it, which holds however much its template says. */
const MARKED_GONE =
  /<body\s[^<>]{0,500}?class=["'][^"'<>]{0,1000}?(?<![\w-])(?:error-?404|page-404|template-404|cms-no-?route)(?![\w-])|name=["']prerender-status-code["'] content=["']4(?:04|10)/;

// Weights of a page's own text. On a page under the second, any sentence may be the status line.
const ERROR_PAGE_WEIGHT = 800;
const BARE_ERROR_WEIGHT = 200;

function verdictOfLine(line: string, isTitle: boolean): Verdict | undefined {
  if (line.length > 140) return undefined;
  const plain = line.replace(/^[^\p{L}\p{N}]+|[~～]{1,3}$/gu, "").replace(APOLOGY, "");
  const [whole = "", first, last] = CODE.exec(plain) ?? [];
  const code = first ?? last;
  const words = plain.replace(whole, "").replace(APOLOGY, "").trim();
  if (NOT_FOUND.test(words) || (code && /^(?:not found|gone)$/.test(words))) return GONE;
  const [, number = "", reason] = /^([45]\d\d)[ :-]+(.*)/.exec(plain) ?? [];
  if (SERVER_FAULT.test(words) || (isTitle && reason && reason === STATUS_CODES[number]?.toLowerCase())) return FAULT;
  if (code && isTitle && first) {
    // In any language, the words after a code deny something, or name the server.
    if (code === "404" && DENIAL.test(words)) return GONE;
    if (code.startsWith("5") && SERVER_WORD.test(words) && words.split(" ").length <= 4) return FAULT;
  }
  if (!code || words !== "") return undefined;
  // "500" alone may be any number.
  if (code.startsWith("5")) return whole.trim() === code ? undefined : FAULT;
  return isTitle && (code === "404" || whole.trim() !== code) ? GONE : undefined;
}

function looseVerdictOf(line: string): Verdict | undefined {
  const hasAll = (parts: RegExp[]): boolean =>
    weigh(line) <= MAX_LOOSE_WEIGHT && !ADVICE.test(line) && parts.every((part) => part.test(line));
  return hasAll(MISSING_PAGE) ? GONE : hasAll(LOST_DATABASE) ? FAULT : undefined;
}

/** Whether a short page with a status line for a title is a reference on that status. */
export function explainsError({ proseWeight, sentences }: PageVoice): boolean {
  return proseWeight > BARE_ERROR_WEIGHT && sentences.some((sentence) => EXPLAINS.test(sentence));
}

/** `markup` is in lower case. */
export function errorPageIn(wording: PageVoice, markup: string): Verdict | undefined {
  if (MARKED_GONE.test(markup)) return GONE;
  const { proseWeight, titles, start } = wording;
  const said = wording.sentences.filter(Boolean);
  // A stack trace is no body.
  if (Math.min(proseWeight, weigh(said.join(" "))) > ERROR_PAGE_WEIGHT || explainsError(wording)) return undefined;
  const isBare = proseWeight <= BARE_ERROR_WEIGHT;
  if (!isBare && HAS_BODY.test(markup)) return undefined;
  if (CRASH.test(start)) return FAULT;
  if (CANONICAL_404.test(markup) || (isBare && PICTURED_404.test(markup))) return GONE;
  return [
    ...titles.map((title) => verdictOfLine(title, true)),
    ...said
      .slice(0, isBare ? undefined : 1)
      .map((sentence, at) => verdictOfLine(sentence, at === 0 || (at === 1 && sentence === "404"))),
    ...(proseWeight <= 2 * BARE_ERROR_WEIGHT ? [...titles, ...said.slice(0, 1)].map(looseVerdictOf) : []),
  ].find(Boolean);
}
