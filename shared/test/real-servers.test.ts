import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { fetchPage } from "../net/page.ts";
import { body, html, redirect, respond } from "./fakes/server.ts";
import { context, fake } from "./harness.ts";

const PAGE = "<p>窑炉 manual</p>";
const LENGTH = Buffer.byteLength(PAGE);
const read = async (url, request = {}) => String((await fetchPage(await context(), url, request)).bytes);

async function listening(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/** Answers every request with these bytes, and leaves the connection open. */
async function rawServer(reply) {
  const requests = [];
  const answer = (socket) =>
    socket.on("error", () => {}).on("data", (sent) => requests.push(sent) && socket.write(reply));
  return { url: await listening(createServer(answer)), requests };
}

test("cookies last through the redirects of one request, on their own site and path", async () => {
  const echo = respond(({ headers }) => html(headers.cookie ?? "none"));
  const site = await fake({
    "GET /": respond(({ query }) => (_call, response) => {
      const cookies = ["visit=1; Path=/", "deep=2; Path=/else", "foreign=3; Domain=b.localhost", "old=4; Max-Age=0"];
      response.writeHead(302, { location: query.get("to"), "set-cookie": cookies }).end();
    }),
    "GET /hop": redirect("/echo"),
    "GET /echo": echo,
  });
  const at = (name) => site.url.replace("127.0.0.1", `${name}.localhost`);
  const ctx = await context();
  const cookiesAt = async (url) => String((await fetchPage(ctx, url)).bytes);
  expect(await cookiesAt(`${site.url}/?to=/hop`)).toBe("visit=1");
  expect(await cookiesAt(`${site.url}/echo`)).toBe("none");
  expect(await cookiesAt(`${at("a")}/?to=${at("b")}/echo`)).toBe("none");
  expect(await cookiesAt(`${at("a")}/?to=${at("b")}/?to=${at("a")}/echo`)).toBe("visit=1");
});

const chunked = `${LENGTH.toString(16)}\r\n${PAGE}\r\n0\r\n\r\n`;

test.each([
  [
    "early hints",
    `HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: ${LENGTH}\r\n\r\n${PAGE}`,
  ],
  ["chunks", `HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n${chunked}`],
  ["a long head", `HTTP/1.1 200 OK\r\nA: ${"b".repeat(60_000)}\r\nContent-Length: ${LENGTH}\r\n\r\n${PAGE}`],
  ["bytes after its end", `HTTP/1.1 200 OK\r\nContent-Length: ${LENGTH}\r\n\r\n${PAGE}<!-- cached -->`],
])("a reply with %s is read", async (_name, reply) => {
  expect(await read((await rawServer(reply)).url)).toBe(PAGE);
});

test.each([
  [/Missing expected CR/, `HTTP/1.1 200 OK\nContent-Length: ${LENGTH}\n\n${PAGE}`],
  [/Invalid header/, `HTTP/1.1 200 OK\r\nX Powered By: a\r\nContent-Length: ${LENGTH}\r\n\r\n${PAGE}`],
  [/length twice/, `HTTP/1.1 200 OK\r\nContent-Length: 3\r\nContent-Length: ${LENGTH}\r\n\r\n${PAGE}`],
  [/head is malformed/, `HTTP/1.1 200 OK\r\nContent-Length: 3\r\nTransfer-Encoding: chunked\r\n\r\n${chunked}`],
  [/Headers Overflow/, `HTTP/1.1 200 OK\r\nA: ${"b".repeat(200_000)}\r\n\r\n`],
  [/Expected HTTP/, "SSH-2.0-OpenSSH_9.2\r\n"],
  [/zstd, which was not offered/, "HTTP/1.1 200 OK\r\nContent-Encoding: zstd\r\nContent-Length: 1\r\n\r\na"],
])("a refused reply names its cause, %s, and is asked for once", async (cause, reply) => {
  const { url, requests } = await rawServer(reply);
  await expect(read(url)).rejects.toMatchObject({ kind: "bad_reply", message: expect.stringMatching(cause) });
  expect(requests).toHaveLength(1);
});

test("a 304 may state the length of the body that it does not send", async () => {
  const { url } = await rawServer(`HTTP/1.1 304 Not Modified\r\nContent-Length: ${LENGTH}\r\n\r\n`);
  expect((await fetchPage(await context(), url)).status).toBe(304);
});

const closingAfter = (replyTo) =>
  listening(
    createServer((socket) => socket.on("error", () => {}).once("data", (sent) => socket.end(replyTo(`${sent}`)))),
  );

test("a long body may end with its connection, and a cut one fails", async () => {
  const long = PAGE.repeat(100_000);
  expect((await read(await closingAfter(() => `HTTP/1.0 200 OK\r\n\r\n${long}`))).length).toBe(long.length);
  for (const head of ["Content-Length: 999", "Connection: close\r\nContent-Length: 999"]) {
    const cut = await closingAfter(() => `HTTP/1.1 200 OK\r\n${head}\r\n\r\n${PAGE}`);
    await expect(read(cut)).rejects.toMatchObject({ kind: "network" });
  }
  for (const head of ["", "Connection: close\r\n"]) {
    const cut = await closingAfter(() => `HTTP/1.1 200 OK\r\n${head}Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n`);
    await expect(read(cut)).rejects.toMatchObject({ kind: "network" });
  }
});

test("a redirect is followed although its server then closes without saying so", async () => {
  const url = await closingAfter((request) =>
    request.startsWith("GET /new ")
      ? `HTTP/1.1 200 OK\r\nContent-Length: ${LENGTH}\r\n\r\n${PAGE}`
      : "HTTP/1.1 301 Moved\r\nLocation: /new\r\nContent-Length: 0\r\n\r\n",
  );
  expect(await read(url)).toBe(PAGE);
});

test("a doubled Location is followed", async () => {
  const site = await fake({
    "GET /": (_call, response) => void response.writeHead(302, { location: ["/a,b", "/a,b"] }).end(),
    "GET /a,b": html(PAGE),
  });
  expect(await read(site.url)).toBe(PAGE);
});

test("a gzip file stays one, and a damaged gzip reply is refused", async () => {
  const gzipped = gzipSync(PAGE);
  const served = async (...reply: Parameters<typeof body>) => (await fake({ "*": body(...reply) })).url;
  expect((await fetchPage(await context(), await served(gzipped, "application/gzip"))).bytes).toEqual(gzipped);
  const cut = await served(gzipped.subarray(0, -12), "text/html", 200, { "content-encoding": "gzip" });
  await expect(read(cut)).rejects.toMatchObject({ kind: "bad_reply", message: expect.stringContaining("gzip") });
});
