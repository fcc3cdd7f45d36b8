import { Duplex } from "node:stream";
import { asFailure, Failure } from "../failure.ts";
import { http2Only, MAX_HEAD_BYTES } from "./reply.ts";

/** The types of the frames that an HTTP/2 server opens with. */
const SETTINGS = 4;
const GOAWAY = 7;
const MOST_HINTS = 5;

/** The head as curl understands it, in the strict form that Node reads. Lines that are no header are left out. */
function tidy(head: string, host: string): string {
  const [statusLine = "", ...lines] = head.replace(/\r?\n[ \t]+/g, " ").split(/\r?\n/);
  const [, minor = "1", status] = /^HTTP\/(?:1\.([01])|\S+) +(\d{3})/i.exec(statusLine) ?? [];
  const fields = lines.flatMap((line) => {
    const [, name, value = ""] = /^([\w!#$%&'*+.^`|~-]+)[ \t]*:(.*)/s.exec(line) ?? [];
    return name ? [{ name: name.toLowerCase(), value: value.replace(/[^\t -~\x80-\xff]/g, "").trim() }] : [];
  });
  const valuesOf = (wanted: string): string[] => [
    ...new Set(fields.filter(({ name }) => name === wanted).flatMap(({ value }) => value.split(/ *, */))),
  ];
  const isChunked = valuesOf("transfer-encoding").some((coding) => /^chunked$/i.test(coding));
  const lengths = isChunked ? [] : valuesOf("content-length");
  if (lengths.length > 1) throw new Failure("bad_reply", `${host} gives its reply two different lengths`);
  return [
    `HTTP/1.${minor} ${status} `,
    ...fields
      .filter(({ name }) => !/^(?:content-length|transfer-encoding)$/.test(name))
      .map((f) => `${f.name}: ${f.value}`),
    ...(isChunked ? ["transfer-encoding: chunked"] : lengths.map((length) => `content-length: ${length}`)),
    "\r\n",
  ].join("\r\n");
}

/** What to pass on of a reply that starts with `text`: nothing until its head is whole. */
function tidyStart(text: string, host: string, hints = 0): string | undefined {
  if (text[0] === "\0" && [SETTINGS, GOAWAY].includes(text.charCodeAt(3))) throw http2Only(host);
  const end = /\r?\n\r?\n/.exec(text);
  if (!"HTTP/".startsWith(text.slice(0, 5).toUpperCase()) || (end?.index ?? text.length) > MAX_HEAD_BYTES)
    throw new Failure("bad_reply", `What ${host} answers is not HTTP`, { hint: "Check the scheme and the port." });
  if (!end) return undefined;
  const rest = text.slice(end.index + end[0].length);
  // Early hints come before the real head.
  if (/^\S+ +1\d\d/.test(text) && hints < MOST_HINTS) return tidyStart(rest, host, hints + 1);
  return tidy(text.slice(0, end.index), host) + rest;
}

/** The connection, for one request, with its reply's head made well-formed. */
export function withTidyHead(socket: Duplex, host: string): Duplex {
  const stream = new Duplex({
    read: () => socket.resume(),
    write: (chunk, _encoding, done) => socket.write(chunk, done),
  });
  const pass = (chunk: Buffer): unknown => stream.push(chunk) || socket.pause();
  let received = "";
  const gather = (chunk: Buffer): void => {
    received = (received + chunk.toString("latin1")).trimStart();
    try {
      const start = tidyStart(received, host);
      if (start === undefined) return;
      socket.off("data", gather).on("data", pass);
      pass(Buffer.from(start, "latin1"));
    } catch (error) {
      stream.destroy(asFailure(error));
    }
  };
  socket.on("data", gather).on("error", (error) => stream.destroy(error));
  socket.once("close", () => stream.push(null));
  return stream.once("close", () => socket.destroy());
}
