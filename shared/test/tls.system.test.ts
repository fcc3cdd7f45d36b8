import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createSecureServer } from "node:http2";
import { createServer } from "node:https";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { run, scratchFolder } from "./harness.ts";

/** A root, an intermediate that it signed, and a certificate for 127.0.0.1 that the intermediate signed. */
function chain() {
  const cwd = scratchFolder();
  const issue = (name, ...flags) => {
    const files = ["-keyout", `${name}.key`, "-out", `${name}.pem`, "-subj", `/CN=${name}`];
    execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...files, ...flags], {
      cwd,
      stdio: "pipe",
    });
    return readFileSync(join(cwd, `${name}.pem`), "utf8");
  };
  issue("root");
  const middle = issue("middle", "-CA", "root.pem", "-CAkey", "root.key");
  const leaf = issue("leaf", "-CA", "middle.pem", "-CAkey", "middle.key", "-addext", "subjectAltName=IP:127.0.0.1");
  return { root: join(cwd, "root.pem"), key: readFileSync(join(cwd, "leaf.key")), leaf, whole: leaf + middle };
}

const MANUAL = `<title>Manual</title><p>${"Soak the kiln for an hour. ".repeat(20)}</p>`;
const page = (_request, response) => response.writeHead(200, { "content-type": "text/html" }).end(MANUAL);

const connections = [];

/** Starts the server, and gives its address and what a command needs to trust it. */
async function serving(serverFor) {
  const certificates = chain();
  const server = serverFor(certificates).on("connection", (socket) => connections.push(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `https://127.0.0.1:${server.address().port}/`, env: { NODE_EXTRA_CA_CERTS: certificates.root } };
}

test.each([
  ["a whole chain", ({ key, whole }) => createServer({ key, cert: whole }, page), "Soak the kiln"],
  ["no intermediate", ({ key, leaf }) => createServer({ key, cert: leaf }, page), "does not send the intermediate"],
])("over TLS with %s", async (_name, serverFor, printed) => {
  const { url, env } = await serving(serverFor);
  expect((await run(["extract", url], env)).stdout).toContain(printed);
});

describe("a server that speaks only HTTP/2", () => {
  const HTML = { "content-type": "text/html" };
  const h2 = (handler) => serving(({ key, whole }) => createSecureServer({ key, cert: whole }, handler));
  const cutBy =
    (cut, head = {}) =>
    (_request, response) =>
      response.writeHead(200, { ...HTML, ...head }).write(MANUAL, () => setTimeout(cut, 50, response.stream));

  test("is read, through a redirect with a cookie, and compressed", async () => {
    const { url, env } = await h2(({ url: path, headers }, response) => {
      if (path === "/") response.writeHead(302, { location: "/manual", "set-cookie": ["a=1", "b=2"] }).end();
      else if (headers.cookie !== "a=1; b=2") response.writeHead(403).end();
      else response.writeHead(200, { ...HTML, "content-encoding": "gzip" }).end(gzipSync(MANUAL));
    });
    expect((await run(["extract", url], env)).json.markdown).toContain("Soak the kiln");
  });

  test("is held to the size cap", async () => {
    const { url, env } = await h2((_request, response) => response.writeHead(200, HTML).write("a".repeat(3e6)));
    expect((await run(["extract", url, "--max-bytes", "1MB"], env)).json.failure.kind).toBe("too_large");
  });

  test("is held to the deadline", async () => {
    const { url, env } = await h2(() => {});
    expect((await run(["extract", url, "--timeout", "1"], env)).json.failure.kind).toBe("timeout");
  });

  test.each([
    ["an error", cutBy((stream) => stream.destroy(new Error("crashed")))],
    ["a lost connection", cutBy(() => connections.at(-1).destroy())],
    ["a closed session", cutBy((stream) => stream.session.destroy())],
    ["an end short of its length", cutBy((stream) => stream.end(), { "content-length": 9999 })],
    ["a cancelled stream short of its length", cutBy((stream) => stream.destroy(), { "content-length": 9999 })],
  ])("does not pass a body cut by %s for the page", async (_name, handler) => {
    const { url, env } = await h2(handler);
    expect((await run(["extract", url], env)).json).toMatchObject({ failure: { kind: "network" } });
  });

  test("gets the queries of a search side by side", async () => {
    const waiting = [];
    const { url, env } = await h2((_request, response) => {
      if (waiting.push(response) < 3) return;
      const reply = JSON.stringify({ results: [{ url: "https://example.org/kiln", title: "Kiln" }] });
      for (const held of waiting) held.writeHead(200, { "content-type": "application/json" }).end(reply);
    });
    const args = ["search", "--queries", "kiln", "glaze", "clay", "--source", "exa", "--timeout", "120"];
    expect((await run(args, { ...env, EXA_API_URL: url, EXA_API_KEY: "sample-exa-key" })).json.status).toBe("ok");
  });

  test("gets a paid job once, although the connection breaks", async () => {
    let jobs = 0;
    const { url, env } = await h2((request) => ++jobs && request.stream.session.destroy());
    const service = { MINERU_API_BASE: url, MINERU_TOKEN: "sample-mineru-key" };
    const { json } = await run(["mineru", "https://example.org/a.pdf"], { ...env, ...service });
    expect([json.failure.kind, jobs]).toEqual(["network", 1]);
  });
});

describe("a server that speaks both", () => {
  const both = (handler) =>
    serving(({ key, whole }) => createSecureServer({ key, cert: whole, allowHTTP1: true }, handler));

  test.each([
    ["HTTP/2", false, ["2.0"]],
    ["HTTP/1.1 if it says GOAWAY before each answer", true, ["2.0", "1.1"]],
  ])("is read over %s", async (_name, saysGoodbye, expected) => {
    const versions = [];
    const { url, env } = await both((request, response) => {
      versions.push(request.httpVersion);
      if (saysGoodbye) request.stream?.session.close();
      setTimeout(page, 50, request, response);
    });
    expect((await run(["extract", url], env)).stdout).toContain("Soak the kiln");
    expect(versions).toEqual(expected);
  });
});
