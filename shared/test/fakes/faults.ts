import { gzipSync } from "node:zlib";
import { body, type Handler } from "./server.ts";

const JSON_TYPE = { "content-type": "application/json" };

export const hang: Handler = () => {};

export const reset: Handler = (_call, response) => void response.socket?.resetAndDestroy();

export const drip: Handler = (_call, response) => {
  response.writeHead(200, JSON_TYPE).write(" ");
  const timer = setInterval(() => response.write(" "), 100);
  response.once("close", () => clearInterval(timer));
};

export const endless: Handler = (_call, response) => {
  const chunk = Buffer.alloc(1 << 20, " ");
  response.writeHead(200, JSON_TYPE).on("drain", () => response.write(chunk));
  response.write(chunk);
};

/** Promises more bytes than it sends. */
export const cutBody: Handler = (_call, response) => {
  response.writeHead(200, { ...JSON_TYPE, "content-length": "5000" });
  response.write('{"results":[{"url":"https://example.org/a"', () => response.socket?.destroy());
};

export function compressionBomb(decodedBytes: number): Handler {
  return body(gzipSync(Buffer.alloc(decodedBytes, " ")), "application/json", 200, { "content-encoding": "gzip" });
}
