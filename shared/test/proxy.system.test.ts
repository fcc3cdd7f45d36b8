import { execFileSync, spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startFake } from "./fakes/server.ts";
import { reservedPort, run, scratchFolder } from "./harness.ts";

/** Both proxies connect out from this address, so a site can tell that a request came through them. */
const PROXY_SOURCE = "127.0.0.9";

async function startProxy(command: (port: string) => string[]) {
  const port = await reservedPort();
  const [program, ...args] = command(port);
  const child = spawn(program, args, { stdio: "ignore" });
  onTestFinished(() => void child.kill());
  const accepts = () =>
    new Promise((resolve, reject) => {
      const socket = connect(Number(port), "127.0.0.1", () => resolve(socket.destroy())).on("error", reject);
    });
  await vi.waitFor(accepts, 20_000);
  return `127.0.0.1:${port}`;
}

const tinyproxy = () =>
  startProxy((port) => {
    const file = join(scratchFolder(), "tinyproxy.conf");
    writeFileSync(file, `Port ${port}\nListen 127.0.0.1\nBind ${PROXY_SOURCE}\nBasicAuth me password\n`);
    return ["tinyproxy", "-d", "-c", file];
  });

const microsocks = () =>
  startProxy((port) => ["microsocks", "-i", "127.0.0.1", "-p", port, "-b", PROXY_SOURCE, "-u", "me", "-P", "password"]);

const tellSource = (_request, response) =>
  response.setHeader("content-type", "text/plain").end(`This request came from ${response.socket.remoteAddress}.`);

async function startSites() {
  const folder = scratchFolder();
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", cert, ...subject], {
    stdio: "ignore",
  });
  const secure = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, tellSource);
  await new Promise<void>((resolve) => secure.listen(0, "127.0.0.1", resolve));
  const plain = await startFake({ "*": (call, response) => void tellSource(call, response) });
  onTestFinished(() => Promise.all([plain.close(), secure.close()]).then(() => {}));
  return { cert, urls: [plain.url, `https://127.0.0.1:${(secure.address() as any).port}`] };
}

describe.each([
  ["http", tinyproxy],
  ["socks5", microsocks],
  ["socks5h", microsocks],
])("a real %s proxy", (scheme, start) => {
  test("carries HTTP and HTTPS, and its refusal of a password is named", async () => {
    const [address, { cert, urls }] = await Promise.all([start(), startSites()]);
    const read = (url, password) =>
      run(["extract", url], {
        SEARCH_SKILLS_PROXY: `${scheme}://me:${password}@${address}`,
        NODE_EXTRA_CA_CERTS: cert,
      });
    for (const url of urls) expect((await read(url, "password")).json.markdown).toContain(`came from ${PROXY_SOURCE}`);
    const refused = await read(urls[1], "mistaken");
    expect([refused.code, refused.json.failure.kind]).toEqual([1, "proxy"]);
    expect(refused.stdout + refused.stderr).not.toContain("mistaken");
  });
});

test("a certificate that nobody signed is refused", async () => {
  const { json } = await run(["extract", (await startSites()).urls[1]]);
  expect(json.failure.hint).toContain("certificate");
});
