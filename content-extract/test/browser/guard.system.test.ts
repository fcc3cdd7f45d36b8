import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { redirect } from "../../../shared/test/fakes/server.ts";
import { fake } from "../../../shared/test/harness.ts";
import { ARTICLE, browserUser, page, SENTENCES, unfinished } from "./user.ts";

/** A TCP and a UDP port on a loopback address that the test user does not allow. Both count whatever arrives. */
async function disallowedHost() {
  const arrivals = [];
  const tcp = createServer((socket) => arrivals.push("tcp") && socket.destroy()).listen(0, "127.0.0.2");
  const udp = createSocket("udp4", () => arrivals.push("udp")).bind(0, "127.0.0.2");
  await Promise.all([once(tcp, "listening"), once(udp, "listening")]);
  onTestFinished(() => void [tcp.close(), udp.close()]);
  return { arrivals, host: `127.0.0.2:${tcp.address().port}`, udpHost: `127.0.0.2:${udp.address().port}` };
}

test("nothing that a page loads reaches a disallowed host", async () => {
  const { arrivals, host, udpHost } = await disallowedHost();
  const site = await fake({
    "GET /bounce": redirect(`http://${host}/redirected`),
    "GET /": page(`${ARTICLE}<img src="http://${host}/image"><img src="/bounce">
      <iframe src="http://${host}/frame"></iframe><link rel="preconnect" href="http://${host}"><script>
      fetch("http://${host}/fetch", { mode: "no-cors" });
      fetch("https://${host}/secure", { mode: "no-cors" });
      navigator.sendBeacon("http://${host}/beacon");
      new WebSocket("ws://${host}/socket");
      new WebSocket("ws://" + location.host + "/own-socket");
      new Worker(URL.createObjectURL(new Blob(['fetch("http://${host}/worker")'])));
      window.open("http://${host}/popup");
      const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:${udpHost}" },
        { urls: "turn:${host}?transport=tcp", username: "a", credential: "b" }] });
      peer.createDataChannel("");
      peer.setLocalDescription();
      new WebTransport("https://${udpHost}/");</script>`),
  });
  const { code, json } = await (await browserUser()).once("read", site.url);
  expect([code, json.markdown]).toEqual([0, expect.stringContaining(SENTENCES[0])]);
  expect(json.refused.map(({ url }) => new URL(url).pathname)).toEqual(
    expect.arrayContaining(["/image", "/redirected", "/frame", "/fetch", "/secure", "/socket"]),
  );
  expect(site.calls.map(({ path }) => path)).toContain("/own-socket");
  expect(json.refused[0].reason).toContain("127.0.0.2 is a private");
  expect(arrivals).toEqual([]);
});

test("a page that redirects to a disallowed host or a file is a failure", async () => {
  const { arrivals, host } = await disallowedHost();
  const user = await browserUser();
  const site = await fake({
    "GET /header": redirect(`http://${host}/`),
    "GET /script": page(`<script>location = "http://${host}/"</script>`),
    "GET /unfinished": unfinished(`<script>location = "http://${host}/"</script>`),
    "GET /file": redirect(pathToFileURL(join(user.root, "browser.sh")).href),
  });
  for (const path of ["/header", "/script", "/unfinished", "/file"]) {
    const { code, json } = await user.once("read", site.url + path);
    expect([path, code, json.failure.kind]).toEqual([path, 1, "refused_address"]);
  }
  expect(arrivals).toEqual([]);
});

test("a click that leads to a disallowed host fails, and the session goes on", async () => {
  const { arrivals, host } = await disallowedHost();
  const site = await fake({
    "GET /": page(`<a href="http://${host}/">Here</a> <a href="http://${host}/" target="_blank">There</a>`),
  });
  const user = await browserUser();
  await user.step("open", site.url);
  expect((await user.step("click", "text='Here'")).json.failure.kind).toBe("refused_address");
  expect((await user.step("open", site.url)).code).toBe(0);
  expect((await user.step("click", "text='There'")).stdout).toContain("127.0.0.2 is a private");
  expect(arrivals).toEqual([]);
});

test("the user's proxy gets every request, with its own password and not the relay's", async () => {
  const proxy = await fake({ "GET /": page(`${ARTICLE}<img src="/picture">`) });
  const origin = await fake({});
  const user = await browserUser({ SEARCH_SKILLS_PROXY: proxy.url.replace("//", "//ann:proxy-password@") });
  expect((await user.once("read", origin.url)).json.markdown).toContain(SENTENCES[0]);
  expect(proxy.calls.map(({ path }) => path)).toEqual(expect.arrayContaining(["/", "/picture"]));
  expect(new Set(proxy.calls.map(({ headers }) => headers["proxy-authorization"]))).toEqual(
    new Set([`Basic ${btoa("ann:proxy-password")}`]),
  );
  expect(origin.calls).toEqual([]);
  expect(user.recorded("env") + user.recorded("args")).not.toContain("proxy-password");
});
