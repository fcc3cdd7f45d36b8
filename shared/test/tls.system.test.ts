import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createSecureServer } from "node:http2";
import { createServer } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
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
const loosePage = ({ socket }) => socket.end(`HTTP/1.1 200 OK\nContent-Type: text/html\n\n${MANUAL}`);

test.each([
  ["a whole chain", ({ key, whole }) => createServer({ key, cert: whole }, page), "Soak the kiln"],
  ["a loose head", ({ key, whole }) => createServer({ key, cert: whole }, loosePage), "Soak the kiln"],
  ["no intermediate", ({ key, leaf }) => createServer({ key, cert: leaf }, page), "does not send the intermediate"],
  ["HTTP/2 only", ({ key, whole }) => createSecureServer({ key, cert: whole }, page), "speaks only HTTP/2"],
])("over TLS with %s", async (_name, serverFor, printed) => {
  const certificates = chain();
  const server: any = serverFor(certificates);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `https://127.0.0.1:${server.address().port}/`;
  expect((await run(["extract", url], { NODE_EXTRA_CA_CERTS: certificates.root })).stdout).toContain(printed);
});
