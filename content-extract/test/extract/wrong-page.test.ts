import { describe, expect, test } from "vitest";
import { makePdf } from "../../../shared/test/fakes/pdf.ts";
import { body, html, redirect, respond, status } from "../../../shared/test/fakes/server.ts";
import { fake } from "../../../shared/test/harness.ts";
import { article, PROSE, user } from "./samples.ts";

const MENU = '<nav><a href="/">Home</a> <a href="/about">About</a></nav>';
const page = (content, title = "Harbour", head = "") =>
  `<!doctype html><html><head><title>${title}</title>${head}</head><body>${MENU}${content}<footer>© Harbour</footer></body></html>`;
const LONG = `<h1>Ferries</h1>${["One", "Two", "Three"].map((word) => `<p>${word}: ${PROSE}</p>`).join("")}`;
const SCRIPT = '<script src="/app.js"></script>';
const NO_BROWSER = ["--engine", "local"];

async function read(handler, routes = {}, path = "/news/story") {
  const site = await fake({
    [`GET ${path.split("?")[0]}`]: typeof handler === "string" ? html(handler) : handler,
    "GET /manual": html(article()),
    ...routes,
  });
  const { run } = user({ SEARCH_SKILLS_ALLOW_HOSTS: new URL(site.url).host });
  const again = async () => (await run(site.url + path, ...NO_BROWSER)).json;
  return { ...(await again()), site, again };
}

describe("frames", () => {
  const cover = (frame) => page(`<h1>Manual</h1><p>The current manual is shown below.</p>${frame}`);
  const pdf = { "GET /a.pdf": body(makePdf({ pages: [[{ text: PROSE.slice(0, 60), y: 100 }]] }), "application/pdf") };

  test.each([
    ["an iframe", cover('<iframe src="/manual" width="100%" height="900"></iframe>')],
    ["a lazy one without a size", cover('<iframe src="about:blank" data-src="../manual"></iframe>')],
    ["one whose address sounds like a widget's", cover('<iframe src="/manual?topic=login" height="900"></iframe>')],
    ["one that may play videos", cover('<iframe src="/manual" allowfullscreen allow="autoplay"></iframe>')],
    ["a frameset", '<frameset><frame src="/menu"><frameset><frame src="/manual"></frameset></frameset>'],
    ["a frame in a frame", cover('<iframe src="/outer" style="height:100vh"></iframe>')],
  ])("%s is read", async (_, markup) => {
    const routes = {
      "GET /menu": html('<a href="/manual">Manual</a>'),
      "GET /outer": html('<frameset><frame src="/manual"></frameset>'),
    };
    const result = await read(markup, routes);
    expect(result).toMatchObject({ status: "ok", final_url: expect.stringContaining(`${result.site.url}/manual`) });
    expect(result.markdown).toContain(PROSE);
  });

  test.each([
    '<iframe src="/a.pdf#toolbar=0"></iframe>',
    '<embed type="application/pdf" src="/a.pdf">',
    '<object data="/a.pdf"><p>Your browser shows no PDF.</p></object>',
    '<iframe src="/pdfjs/web/viewer.html?file=%2Fa.pdf"></iframe>',
  ])("an embedded PDF is read below its cover: %s", async (frame) => {
    const { markdown, page_count } = await read(cover(frame), pdf);
    expect(markdown).toMatch(/shown below.*<!-- page 1 -->.*The harbour authority/s);
    expect(page_count).toBe(1);
  });

  test("a frame is under the address guard, and one that was not read is named and asked for again", async () => {
    const inner = await fake({ "*": html(article()) });
    const result = await read(cover(`<iframe src="${inner.url}/x" height="900"></iframe>`));
    expect(result).toMatchObject({
      status: "partial",
      notes: [expect.stringContaining(`${inner.url}/x was not read`)],
    });
    await result.again();
    expect([inner.calls.length, result.site.calls.length]).toEqual([0, 2]);
  });

  test("a saved page's frames are named, and never fetched", async () => {
    const { run, save } = user();
    const framed = await run("--file", save("a.html", cover('<iframe src="manual.html" height="900"></iframe>')));
    expect(framed.json).toMatchObject({ status: "partial", notes: [expect.stringContaining("manual.html")] });
    const set = await run("--file", save("b.html", '<html><frameset><frame src="main.html"></frameset></html>'));
    expect(set.json.failure.message).toContain("main.html");
  });

  test("frames that hold each other come to an end", async () => {
    const other = { "GET /b": html('<frameset><frame src="/news/story"></frameset>') };
    const { failure, site } = await read('<frameset><frame src="/b"></frameset>', other);
    expect([failure.kind, site.calls.length]).toEqual(["empty_shell", 2]);
  });
});

describe("refreshes", () => {
  const notice = "<p>This page has moved. You will be taken there in a moment.</p>";
  test.each([
    ["after some seconds", page(notice, "Moved", '<meta http-equiv="refresh" content="5; url=/manual">')],
    ["written loosely", page(notice, "Moved", `<META CONTENT="10,URL='/manual'" HTTP-EQUIV=Refresh>`)],
    ["after a minute", page(notice, "Moved", '<meta http-equiv="refresh" content="60; url=/manual">')],
    ["with its fragment", page(`${notice}<script>location.replace("/manual" + location.hash)</script>`)],
    ["by a countdown", page(`${notice}<script>t=5;setInterval(()=>{if(!--t)location='/manual'},1000)</script>`)],
    ["on load", page(notice).replace("<body>", `<body onload="window.location='/manual'">`)],
    ["in a header", html(page(notice), 200, { refresh: "3;url=/manual" })],
    ["by a script", page(`${notice}<script>setTimeout(function () { location.href = "/manual"; }, 3000);</script>`)],
  ])("%s", async (_, handler) => expect((await read(handler)).markdown).toContain(PROSE));
});

describe("one page of several names the next", () => {
  test.each([
    ["/news/story", '<a rel="next" href="?page=2">Next</a>', "/news/story?page=2"],
    ["/news/story?id=7&page=2", '<a href="?id=7&page=3">›</a>', "/news/story?id=7&page=3"],
    ["/news/story/", '<p>Pages: <span>1</span> <a href="/news/story/2/">2</a></p>', "/news/story/2/"],
    ["/n/881.html", '<div><b>1</b><a href="881_2.html">[2]</a></div>', "/n/881_2.html"],
    ["/news/story", '<a href="?pg=2">Continued on page 2: what the traders make of it all</a>', "/news/story?pg=2"],
    ["/news/story", '<a href="?page=2">次ページ：料金はどうなる</a>', "/news/story?page=2"],
    ["/news/story", '<a href="?page=2"><svg></svg></a>', "/news/story?page=2"],
    ["/n/881.html", '<a href="882.html">下一页</a>', "/n/882.html"],
    ["/a/intro", '<div>Page 1 of 3 <a href="/a/tests">Next »</a></div>', "/a/tests"],
    [
      "/a/intro",
      '<ul class="pagination"><li class="active"><a href="/a/intro">1</a><li><a href="/a/b">2</a></ul>',
      "/a/b",
    ],
  ])("%s: %s", async (path, pager, next) => {
    const { status, notes, site } = await read(page(`<article>${LONG}${pager}</article>`), {}, path);
    expect([status, notes]).toEqual(["partial", [expect.stringContaining(site.url + next)]]);
  });
});

describe("what is not the document fails, and is not kept", () => {
  const banner = (text, button) => `<div class="c"><p>${text}</p><button>${button}</button></div>`;
  const COOKIES = "We and our partners use cookies to personalise content and to analyse our traffic.";
  test.each([
    ["blocked", page(`<h1>Before you continue</h1>${banner(COOKIES, "Accept all")}`)],
    ["blocked", page(banner("Wir verwenden Cookies, um Inhalte und Anzeigen zu personalisieren.", "Alle akzeptieren"))],
    ["blocked", page('<div role="dialog"><p>Käytämme evästeitä (cookies) sivuston parantamiseen.</p></div>')],
    ["blocked", page("<p>本网站使用 Cookie 来改善您的浏览体验。继续浏览即表示您同意我们的隐私政策。</p>")],
    ["blocked", body("We use cookies to run this site. Please accept them to continue.", "text/markdown")],
    ["empty_shell", page(`<div id="root"></div>${banner(`${COOKIES} ${COOKIES}`, "Got it")}${SCRIPT}`)],
    ["empty_shell", page(`<p>Preparing your workspace, one moment</p><div hidden><main>${LONG}</main></div>${SCRIPT}`)],
    ["empty_shell", page(`<div class="app-loader"><p>Wir bereiten alles für Sie vor.</p></div>${SCRIPT}`)],
    ["empty_shell", page(`<div id="app"><p>Warming up the engines…</p></div>${SCRIPT}`)],
    [
      "gone",
      page("<h1>Oops! That page can&rsquo;t be found.</h1><p>Maybe try one of the links below, or a search?</p>"),
    ],
    ["gone", page("<h1>Seite nicht gefunden</h1><p>Bitte prüfen Sie die Adresse.</p>")],
    ["gone", page("<p>Désolé, cette page n’existe pas.</p>")],
    ["gone", page("<h2>お探しのページは見つかりませんでした</h2><p>トップへお戻りください。</p>")],
    ["gone", page("<p>很抱歉，您要访问的页面不存在！</p>")],
    ["gone", page("<p>Umbeðin síða er ekki til á þessum vef.</p>", "404 – Höfnin")],
    ["gone", page(`<aside>${LONG}</aside>`).replace("<body>", '<body class="error404 wide">')],
    ["gone", page("<h1>404 Stranica nije pronađena</h1><p>Provjerite adresu.</p>")],
    ["server_error", page("<h1>Error 503 Backend fetch failed</h1><p>XID: 3</p>")],
    ["blocked", page(banner("Ta strona używa plików cookie w celu świadczenia usług.", "Rozumiem"))],
    [
      "empty_shell",
      page(
        `<p>正在为您准备页面，我们需要先载入工作区和您的个人设置，请稍候</p><div style="opacity:0">${LONG}</div>${SCRIPT}`,
      ),
    ],
    ["blocked", page(banner("Vi använder kakor för att webbplatsen ska fungera bra.", "Godkänn alla"))],
    [
      "blocked",
      page(banner(COOKIES, "Accept") + banner("Or read without any advertising, for 3 € a month.", "Subscribe")),
    ],
    ["blocked", page("<dialog open><p>Are you old enough to drink where you live?</p><button>Yes</button></dialog>")],
    ["empty_shell", page(`<p>Starting the reader</p><template><article>${LONG}</article></template>${SCRIPT}`)],
    ["empty_shell", page(`<div id="wrap"><p>잠시만 기다려 주세요</p></div>${SCRIPT}`)],
    [
      "empty_shell",
      page(`<main><p>We are fetching the latest version of this text…</p></main><div hidden>${LONG}</div>${SCRIPT}`),
    ],
    ["gone", page("<h1>Oeps! Deze pagina bestaat niet (meer)</h1><p>Ga terug naar het begin.</p>")],
    ["gone", page("<h1>Такой страницы нет</h1><p>Возможно, она была удалена.</p>")],
    ["gone", page("<h1>Ups! Nie udało się znaleźć strony.</h1><p>Spróbuj wyszukać.</p>")],
    ["gone", page("<h1>Well, this is awkward</h1><p>404</p><p>This ship has sailed without you.</p>")],
    ["gone", page("<p>Versuchen Sie es mit der Suche.</p>", "Hafen", '<link rel="canonical" href="/404">')],
    ["server_error", page("<h1>Fout bij het maken van de databaseverbinding</h1>")],
    ["server_error", page("<h1>Bad Request</h1><p>Your browser sent nonsense.</p>", "400 Bad Request")],
    [
      "server_error",
      page(`<h1>HTTP Status 500</h1><pre>${"at org.example.Servlet.service(Servlet.java:3)\n".repeat(25)}</pre>`),
    ],
    ["server_error", redirect("/error.aspx?aspxerrorpath=/news/story")],
    ["server_error", page("<h1>Une erreur est survenue</h1><p>Veuillez réessayer plus tard.</p>")],
    ["gone", redirect("/page?error=404")],
    ["gone", redirect("/404.html")],
    ["gone", redirect("/")],
    ["gone", redirect("/en/?from=404")],
    ["server_error", "<html><body><h1>500 Internal Server Error</h1><hr>nginx</body></html>"],
    ["server_error", page("<h1>Error establishing a database connection</h1>", "Database Error")],
    ["server_error", page("<p>系统繁忙，请稍后再试。</p>")],
    ["server_error", page("<b>Fatal error</b>: Uncaught Error in <b>/srv/index.php</b> on line <b>12</b>")],
    ["server_error", body("Service Unavailable", "text/plain")],
  ])("%s: %s", async (kind, handler) => {
    const first = typeof handler === "string" ? html(handler) : handler;
    const result = await read([first, html(article())], { "*": html(page(LONG)) });
    expect(result.failure?.kind).toBe(kind);
    expect((await result.again()).markdown).toContain(PROSE);
  });
});

describe("a cut body is partial, and is not kept", () => {
  const whole = page(`<div>${LONG}</div>`);
  const unmeasured = (text) => (_, response) => {
    response.writeHead(200, { "content-type": "text/html" }).write(text);
    response.end();
  };
  test.each([
    ["206", html(whole.slice(0, 420), 206, { "content-range": `bytes 0-419/${whole.length}` })],
    ["in mid-paragraph", unmeasured(whole.slice(0, 420))],
    [
      "in Markdown",
      (_, { socket }) =>
        void socket.end(
          `HTTP/1.0 200 OK\r\nContent-Type: text/markdown\r\n\r\n${PROSE}\n\n${PROSE.slice(0, 70).trim()}`,
        ),
    ],
    ["in a tag", unmeasured(whole.slice(0, whole.lastIndexOf("</p>") + 3))],
    ["between paragraphs", unmeasured(whole.slice(0, whole.lastIndexOf("<p>")))],
  ])("%s", async (_, handler) => {
    const result = await read([handler, html(whole)]);
    expect(result).toMatchObject({ status: "partial", notes: [expect.stringContaining("missing")] });
    expect(await result.again()).toMatchObject({ status: "ok", markdown: expect.stringContaining("Three") });
  });
});

test.each(["/news/", "/blog", "/search?q=ferry"])("a redirect to %s says that it is another page", async (hub) => {
  const { status, notes } = await read(redirect(hub), { [`GET ${hub.split("?")[0]}`]: html(page(LONG)) });
  expect([status, notes]).toEqual(["partial", [expect.stringContaining("may not be the one")]]);
});

describe("real pages are returned", () => {
  const short = "<p>The ferry does not sail on Monday, 3 May.</p>";
  const wantsMarkdown = (call) => call.headers.accept.startsWith("text/markdown");
  test.each([
    ["after a 404 to Markdown", respond((call) => (wantsMarkdown(call) ? status(404) : html(article())))],
    [
      "a short one with a cookie banner",
      page(`${short}<div id="cookie-banner">We use cookies. <button>OK</button></div>${SCRIPT}`),
    ],
    ["a short one with a hidden dialog", page(`${short}<div class="modal" hidden>${LONG}</div>${SCRIPT}`)],
    [
      "a short one with a map",
      page(`${short}<iframe src="https://www.google.com/maps/embed?pb=1" height="450"></iframe>`),
    ],
    [
      "a short one that ends its session",
      page(short, "Ferry", '<meta http-equiv="refresh" content="900;url=/logout">'),
    ],
    ["one that closes no tags", `<!doctype html><title>Ferry</title><p>${PROSE}<p>${PROSE}`],
    [
      "a recipe",
      page('<div class="cookie-recipe"><p>Bake these cookies for twelve minutes, then let them cool.</p></div>'),
    ],
    [
      "a cookie policy",
      page("<h1>Cookie policy</h1><p>We use cookies to remember your language, and for nothing else.</p>"),
    ],
    [
      "advice on errors",
      page('<h1>How to fix 500 Internal Server Error</h1><p>If you see "Page not found", read the log.</p>'),
    ],
    ["a reference on one", page(`<h1>502 Bad Gateway</h1>${LONG.repeat(4)}`.replace(/One|Two|Three/g, (_, at) => at))],
    [
      "an article named after one",
      page(`<article><h1>Internal Server Error</h1><p>${PROSE}</p><p>Then: ${PROSE}</p></article>`),
    ],
    [
      "a brief reference on one",
      page(
        `<main><h1>404 Not Found</h1><p>This status code says that the server has no such resource.</p><p>${PROSE}</p><p>So: ${PROSE}</p></main>`,
      ),
    ],
    [
      "a question about one",
      page(
        `<h1>Database connection failed</h1><p>${PROSE}</p><div class="answer"><p>Use the socket: ${PROSE}</p></div>`,
      ),
    ],
    [
      "one sentence under a notice",
      page('<p>Open daily from nine.</p><div id="cookie-bar">We use cookies. <button>OK</button></div>'),
    ],
    [
      "a short one with a button that leaves",
      page(`${short}<script>function back() { location = "/manual"; }</script>`),
    ],
    [
      "a short one that sends phones away",
      page(`${short}<script>if (screen.width < 600) location = "/manual";</script>`),
    ],
    ["a note on a mended fault", page("<h1>Release 2.1</h1><p>Fixed a database connection error on start-up.</p>")],
    [
      "one that asks its reader to wait",
      page(`<h1>Visitors</h1><p>Please wait at the gate for your guide.</p>${SCRIPT}`),
    ],
    ["a room", page(`<h1>Room 404</h1>${short}`)],
    [
      "a chapter before another",
      page(`${LONG}<a rel="next" href="/news/other">Next</a>`, "A", '<link rel="next" href="/news/other">'),
    ],
    ["one with pages of comments", page(`${LONG}<div class="comments"><a href="?page=2">Next page</a></div>`)],
    ["one that moved", redirect("/manual")],
    ["a whole range", html(article(), 206, { "content-range": `bytes 0-${article().length - 1}/${article().length}` })],
  ])("%s", async (_, handler) => expect(await read(handler)).toMatchObject({ status: "ok", notes: [] }));
});
