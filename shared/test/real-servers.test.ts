import { once } from "node:events";
import { createServer as createHttp2Server } from "node:http2";
import { type AddressInfo, createServer } from "node:net";
import zlib, { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { fetchPage, pageFailure } from "../net/page.ts";
import { body, html, redirect, respond, status } from "./fakes/server.ts";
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

test.each([
  ["a control byte", `HTTP/1.1 200 OK\r\nSet-Cookie: a=\x01b\r\nContent-Length: ${LENGTH}\r\n\r\n${PAGE}`],
  ["bare line feeds", `HTTP/1.1 200 OK\nContent-Length: ${LENGTH}\n\n${PAGE}`],
  ["early hints", `HTTP/1.1 103 Early Hints\nLink: </a>\n\nHTTP/1.1 200 OK\nContent-Length: ${LENGTH}\n\n${PAGE}`],
  [
    "spaces after its chunks' sizes",
    `HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n${LENGTH.toString(16)}  \r\n${PAGE}\r\n0\r\n\r\n`,
  ],
  ["spaces in names", `HTTP/1.1 200 OK\r\nX Powered By: a\r\nContent-Length : ${LENGTH}\r\n\r\n${PAGE}`],
  ["a line with no colon", `HTTP/1.0 200\r\nnonsense\r\nA: b\r\n c\r\nContent-Length: ${LENGTH}\r\n\r\n${PAGE}`],
  ["its length twice", `HTTP/1.1 200 OK\r\nContent-Length: ${LENGTH}\r\nContent-Length: ${LENGTH}\r\n\r\n${PAGE}`],
  [
    "a length beside chunks",
    `HTTP/1.1 200 OK\r\nContent-Length: 3\r\nTransfer-Encoding: chunked\r\n\r\n${LENGTH.toString(16)}\r\n${PAGE}\r\n0\r\n\r\n`,
  ],
])("a head with %s is read", async (_name, reply) => {
  expect(await read((await rawServer(reply)).url)).toBe(PAGE);
});

test("behind a loose head, a long body ends with its connection, and a cut one still fails", async () => {
  const long = PAGE.repeat(100_000);
  const sending = (reply) => listening(createServer((s) => s.on("error", () => {}).once("data", () => s.end(reply))));
  expect((await read(await sending(`HTTP/1.1 200 OK\nA: b\n\n${long}`))).length).toBe(long.length);
  const cut = await sending(`HTTP/1.1 200 OK\nContent-Length: 999\n\n${PAGE}`);
  await expect(read(cut)).rejects.toMatchObject({ kind: "network" });
});

test("a request that may have been paid for is not sent again for a loose head", async () => {
  const { url, requests } = await rawServer("HTTP/1.1 200 OK\nContent-Length: 0\n\n");
  await expect(read(url, { method: "POST", repeat: "never" })).rejects.toThrow("is malformed");
  expect(requests).toHaveLength(1);
});

test("a doubled Location is followed", async () => {
  const site = await fake({
    "GET /": (_call, response) => void response.writeHead(302, { location: ["/a,b", "/a,b"] }).end(),
    "GET /a,b": html(PAGE),
  });
  expect(await read(site.url)).toBe(PAGE);
});

const gzipped = gzipSync(PAGE);
const named = Buffer.concat([
  gzipped.subarray(0, 10).map((b, n) => (n === 3 ? 8 : b)),
  Buffer.from("a.html\0"),
  gzipped.subarray(10),
]);
const GZIP = { "content-encoding": "gzip" };
const served = async (bytes, headers = {}, type = "text/html") =>
  (await fake({ "*": body(bytes, type, 200, headers) })).url;

test.each([
  ["unlabelled", gzipped, {}],
  ["only a label", Buffer.from(PAGE), GZIP],
  ["applied twice and labelled once", gzipSync(gzipped), GZIP],
  ["with trailing bytes", Buffer.concat([gzipped, Buffer.from("\n<!-- cached -->")]), GZIP],
  ["with a name and trailing bytes", Buffer.concat([named, Buffer.from("\r\n")]), GZIP],
])("gzip that is %s is read", async (_name, bytes, headers) => {
  expect(await read(await served(bytes, headers))).toBe(PAGE);
});

test("a gzip file stays one, and damaged or huge gzip is refused", async () => {
  expect((await fetchPage(await context(), await served(gzipped, {}, "application/gzip"))).bytes).toEqual(gzipped);
  const untyped = await served(gzipped, {}, "application/octet-stream");
  expect(await read(`${untyped}/manual.html`)).toBe(PAGE);
  expect((await fetchPage(await context(), `${untyped}/manual.tar.gz`)).bytes).toEqual(gzipped);
  const wrongSum = Buffer.concat([gzipped.subarray(0, -8), Buffer.from("12345678 and more")]);
  for (const bytes of [wrongSum, gzipped.subarray(0, -12)])
    await expect(read(await served(bytes, GZIP))).rejects.toMatchObject({ kind: "bad_reply" });
  const bomb = await served(gzipSync(Buffer.alloc(100_000)));
  await expect(read(bomb, { maxBytes: 10_000 })).rejects.toMatchObject({ kind: "too_large" });
});

test("zstd is read where Node has it, and named where it has not", async () => {
  const frame = Buffer.concat([
    Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x20, LENGTH, LENGTH * 8 + 1, 0, 0]),
    Buffer.from(PAGE),
  ]);
  const reading = async (...parts) => read(await served(Buffer.concat(parts), { "content-encoding": "zstd" }));
  if (!("zstdDecompress" in zlib)) return expect(reading(frame)).rejects.toThrow(/sent zstd.*cannot read it/);
  expect(await reading(frame, frame)).toBe(PAGE + PAGE);
  await expect(reading(frame.subarray(0, -3))).rejects.toMatchObject({ kind: "bad_reply" });
});

test("a server that speaks only HTTP/2, or no HTTP, is named as such", async () => {
  await expect(read(await listening(createHttp2Server()))).rejects.toThrow("speaks only HTTP/2");
  const refusal = await fetchPage(await context(), (await fake({ "*": status(505) })).url);
  expect(pageFailure(refusal).message).toContain("speaks only HTTP/2");
  await expect(read((await rawServer("SSH-2.0-OpenSSH_9.2\r\n")).url)).rejects.toThrow("is not HTTP");
});
