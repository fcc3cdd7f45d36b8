import { readdirSync, readFileSync, statSync } from "node:fs";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { body, delayed, html, json, redirect, respond, status } from "../../../shared/test/fakes/server.ts";
import { cli, context, fake, run } from "../../../shared/test/harness.ts";
import { SESSIONS } from "../../src/browser/session/wire.ts";
import { browser } from "../../src/commands/browser/operation.ts";
import { ARTICLE, browserUser, page, refOf, SENTENCES } from "./user.ts";

const FORM = `<h1>Order</h1><form method="post" action="/order">
  <label>Name <input name="name"></label> <label>Secret <input name="secret" type="password"></label>
  <label>Size <select name="size"><option>Small<option value="l">Large</select></label>
  <label><input type="checkbox" name="gift"> Gift</label> <button>Send</button></form>`;

test("a form is filled in over several runs of one named browser", async () => {
  const site = await fake({
    "GET /": page(FORM),
    "POST /order": delayed(3000, redirect("/thanks", 303)),
    "GET /thanks": page(ARTICLE),
  });
  const user = await browserUser();
  const { outline } = (await user.step("open", site.url)).json;
  const named = await user.step("type", refOf(outline, 'textbox "Name"'), "张三 & co");
  expect(named.json.changes).toEqual([expect.stringMatching(/textbox "Name".*: 张三 & co$/)]);
  const secret = await user.step("type", "input[type=password]", "hunter2-hunter2");
  expect(secret.stdout).toContain("(hidden)");
  expect(secret.stdout).not.toContain("hunter2");
  await user.step("type", refOf(outline, 'combobox "Size"'), "Large");
  expect((await user.step("click", refOf(outline, "checkbox"))).stdout).toContain("[checked]");
  const sent = await user.step("click", refOf(outline, 'button "Send"'));
  expect(sent.json).toMatchObject({ ok: true, url: `${site.url}/thanks` });
  expect(sent.json.outline.join("\n")).toContain('heading "Tide tables"');
  const posted = new URLSearchParams(site.calls.find(({ method }) => method === "POST")?.text);
  expect(Object.fromEntries(posted)).toEqual({ name: "张三 & co", secret: "hunter2-hunter2", size: "l", gift: "on" });

  const stale = await user.step("click", refOf(outline, "checkbox"));
  expect([stale.code, stale.json.failure.hint]).toEqual([1, expect.stringContaining("snapshot")]);
  expect((await user.step("extract")).json.markdown).toContain(SENTENCES[4]);
  expect((await user.step("close")).code).toBe(0);
  await user.noneLeft();
  expect((await user.step("snapshot")).json.failure.kind).toBe("gone");
  expect(readdirSync(join(user.root, `search-skills-${process.getuid?.()}`))).toEqual([]);
});

test("wait, scroll, network, dialogs and new tabs", async () => {
  const rows = Array.from({ length: 60 }, (_, id) => ({ id, name: `行 ${id} 😀` }));
  const site = await fake({
    "GET /": page(`<button onclick="setTimeout(() => this.after('Report ready'), 2500)">Build</button>
      <button onclick="if (confirm('Really?')) this.after('Erased')">Erase</button>
      <a href="/other" target="_blank">Other</a><div style="height:3000px">Feed</div><script>
      addEventListener("scroll", async () => {
        const rows = await (await fetch("/api/rows", { method: "PATCH" })).json();
        document.body.append(rows.length + " more rows");
      }, { once: true })</script>`),
    "PATCH /api/rows": json(rows),
    "GET /other": page("<h1>Another tab</h1>"),
  });
  const user = await browserUser();
  const step = (...args) => cli(browser, [...args, "--session", user.session], user.env);
  await step("open", site.url, "--timeout", "150");
  await step("click", "text=Build");
  expect((await step("wait", "Report ready")).code).toBe(0);
  expect((await step("wait", "Never", "--timeout", "2")).json.failure.kind).toBe("timeout");
  expect((await step("click", "button")).json.failure.message).toContain("2 elements match");
  const dismissed = await step("click", "text=Erase");
  expect([dismissed.json.changes, dismissed.json.notes]).toEqual([[], [expect.stringContaining("dismissed")]]);
  expect((await step("click", "text=Erase", "--submit")).stdout).toContain("Erased");
  expect((await step("scroll", "bottom")).stdout).toContain("60 more rows");

  expect((await step("network", "/api/")).json.responses).toEqual([
    { method: "PATCH", url: `${site.url}/api/rows`, status: 200, type: "fetch", content_type: "application/json" },
  ]);
  let part = await step("network", "/api/", "--bodies", "--budget", "1000");
  let whole = part.json.responses[0].body;
  while (part.json.next) {
    part = await cli(browser, part.json.next.slice(1), user.env);
    whole += part.json.responses[0].body;
  }
  expect(JSON.parse(whole)).toEqual(rows);
  expect((await step("click", "text=Other")).json).toMatchObject({ url: `${site.url}/other`, http_status: 200 });
});

test("downloads stay in their folder, carry the cookies and replace nothing", async () => {
  const attachment = { "content-disposition": 'attachment; filename="../../.outside.csv"' };
  const site = await fake({
    "GET /": html('<a href="/export">Export the table</a>', 200, { "set-cookie": "user=ann" }),
    "GET /export": body("a,b\n1,2\n", "text/csv", 200, attachment),
    "GET /moved": redirect("/notes.txt"),
    "GET /notes.txt": respond(({ headers }) => body(`for ${headers.cookie}`, "text/plain")),
    "GET /missing.pdf": status(404),
    "GET /endless": (_call, response) => {
      response.writeHead(200, { "content-type": "application/zip" });
      const pour = () => response.write(Buffer.alloc(1 << 20), (error) => error || pour());
      pour();
    },
  });
  const user = await browserUser();
  const folder = join(user.env.HOME, "a", "saved");
  await user.step("open", site.url);
  expect((await user.step("click", "a")).json.notes).toEqual([expect.stringContaining("was not saved")]);
  const save = async (source) => (await user.step("download", source, "--output", folder)).json;
  const files = [(await save("a")).file, (await save("a")).file, (await save(`${site.url}/moved`)).file];
  expect(files.map(({ path }) => dirname(path))).toEqual([folder, folder, folder]);
  expect(files.map(({ path }) => readFileSync(path, "utf8"))).toEqual(["a,b\n1,2\n", "a,b\n1,2\n", "for user=ann"]);
  expect((await save(`${site.url}/missing.pdf`)).failure.kind).toBe("gone");
  expect((await save(site.url)).failure.message).toContain("is a web page");
  expect((await save(`${site.url}/endless`)).failure.kind).toBe("too_large");
  expect(readdirSync(folder)).toHaveLength(3);
  expect(readdirSync(dirname(folder))).toEqual(["saved"]);
});

test("a verification page is reported, and nothing on it is clicked", async () => {
  const challenge = '<title>Just a moment...</title><button onclick="fetch(`/solved`)">Verify you are human</button>';
  const site = await fake({ "GET /": html(challenge, 403, { "cf-mitigated": "challenge" }) });
  const user = await browserUser();
  const opened = await user.step("open", site.url);
  expect([opened.code, opened.json.failure.kind, opened.json.outline]).toEqual([1, "blocked", undefined]);
  expect((await user.step("click", "button")).json.failure.kind).toBe("blocked");
  expect((await user.step("extract")).json.failure.kind).toBe("blocked");
  expect(site.calls.map(({ path }) => path)).not.toContain("/solved");
});

test("only its owner reaches a session, and only under the settings that opened it", async () => {
  const site = await fake({ "GET /": page(ARTICLE) });
  const user = await browserUser({ EXA_API_KEY: "exa-key-0123456789", MY_SECRET: "unrelated-secret" });
  const opened = await Promise.all([user.step("open", site.url), user.step("open", site.url)]);
  expect(opened.map(({ code }) => code)).toEqual([0, 0]);
  expect(user.processes().filter((line) => line.includes("browser-session"))).toHaveLength(1);
  expect(user.recorded("args")).toContain("--remote-debugging-pipe");
  expect(user.recorded("args")).not.toContain("--remote-debugging-port");
  expect(user.recorded("env")).not.toMatch(/exa-key|unrelated-secret/);

  const { socket } = (await context(user.env)).store.get(SESSIONS, user.session);
  expect(statSync(dirname(socket)).mode & 0o777).toBe(0o700);
  const stranger = connect(socket);
  stranger.write('{"token":"wrong","close":true}\n');
  expect(await stranger.toArray()).toEqual([]);

  const stricter = { ...user.env, SEARCH_SKILLS_ALLOW_HOSTS: "" };
  expect((await run(["browser", "snapshot", "--session", user.session], stricter)).json.failure.kind).toBe("config");
  expect((await user.step("snapshot")).code).toBe(0);
});

test("a profile keeps a login, for one browser at a time, and no other browser sees it", async () => {
  const site = await fake({
    "GET /login": html("<h1>Welcome, Ann</h1>", 200, { "set-cookie": "user=ann; Max-Age=3600" }),
    "GET /": respond(({ headers }) => (headers.cookie ? page(ARTICLE) : html("<h1>Sign in</h1>", 401))),
  });
  const user = await browserUser();
  await user.step("open", `${site.url}/login`, "--profile", "ann");
  expect((await user.once("read", site.url, "--profile", "ann")).json.failure.message).toContain("using the profile");
  await user.step("close");
  expect((await user.once("read", site.url, "--profile", "ann")).json.markdown).toContain(SENTENCES[0]);
  expect((await user.once("read", site.url)).json.failure.kind).toBe("login_required");
  expect((await run(["extract", site.url], user.env)).json.failure.kind).toBe("login_required");
});
