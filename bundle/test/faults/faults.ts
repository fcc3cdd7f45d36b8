import { gunzipSync, gzipSync } from "node:zlib";
import { parseJson } from "../../../shared/net/api-reply.ts";
import { compressionBomb, cutBody, drip, endless, hang, reset } from "../../../shared/test/fakes/faults.ts";
import { body, type Call, type Handler, html, json, redirect, respond } from "../../../shared/test/fakes/server.ts";
import { seeded } from "../../../shared/test/properties.ts";
import { isRecord } from "../../../shared/text/saved-json.ts";

/** Picks one of the choices, the same one on every run with the same seed. */
export type Pick = <T>(choices: readonly T[]) => T;

/** `npm run test:long` crosses every subject with every fault, once for each ten of PROPERTY_SCALE. */
export const IS_WHOLE_CROSS = seeded(1).numRuns > 1;
export const ROUNDS = Math.ceil(seeded(1).numRuns / 10);

export interface Fault {
  name: string;
  /**
   * - `stall`: no reply ever ends, so the deadline must.
   * - `refusal`: HTTP itself shows that the request failed.
   * - `absence`: a 4xx status, which for an optional file such as robots.txt means only that there is none.
   * - `shape`: a 200 whose body is not what an API promised. As a web page it could be the real thing.
   * - `blemish`: the good reply with a flaw, which a client may or may not notice.
   */
  sort: "stall" | "refusal" | "absence" | "shape" | "blemish";
  inject(healthy: Handler, pick: Pick): Handler;
}

const ERROR_STATUSES = [400, 401, 402, 403, 404, 408, 410, 413, 422, 429, 432, 451, 500, 502, 503, 504];
const ODD_VALUES = [null, "", "?", "http://[", -1, 1e30, true, [], [null], {}];

const credentialsOf = ({ headers, query }: Call): string =>
  [headers.authorization, headers["x-api-key"], headers["x-subscription-token"], query.get("key"), query.get("api_key")]
    .filter(Boolean)
    .join(" ");

/** The healthy reply with its body changed, and still well-formed as HTTP. */
function rewritten(healthy: Handler, change: (bytes: Buffer, call: Call) => Buffer): Handler {
  return (call, response) => {
    const end = response.end.bind(response);
    const endChanged = (content: string | Uint8Array = "") => {
      const bytes = Buffer.from(content);
      const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
      return end(isGzip ? gzipSync(change(gunzipSync(bytes), call)) : change(bytes, call));
    };
    return healthy(call, Object.assign(response, { end: endChanged }));
  };
}

function rewrittenJson(healthy: Handler, change: (value: unknown, call: Call) => unknown): Handler {
  return rewritten(healthy, (bytes, call) => {
    const value = parseJson(bytes.toString());
    return value === undefined ? bytes : Buffer.from(JSON.stringify(change(value, call)));
  });
}

function mapFields(value: unknown, change: (field: unknown, name: string) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapFields(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [name, change(mapFields(field, change), name)]),
  );
}

/** Gives one field a wrong type or a senseless value, wherever it occurs. */
function withOddField(value: unknown, pick: Pick): unknown {
  const names = new Set<string>();
  mapFields(value, (_, name) => names.add(name));
  const [chosen, odd] = [pick([...names]), pick(ODD_VALUES)];
  return mapFields(value, (field, name) => (name === chosen ? odd : field));
}

function withKeyInProse(value: unknown, call: Call): unknown {
  return mapFields(value, (field) =>
    typeof field === "string" && field.includes(" ") ? `${field} ${credentialsOf(call)}` : field,
  );
}

const echo = (code: number): Handler =>
  respond((call) => json({ error: { message: `Cannot use ${credentialsOf(call)}` } }, code));
const always = (sort: Fault["sort"], name: string, handler: Handler): Fault => ({ name, sort, inject: () => handler });

export const FAULTS: readonly Fault[] = [
  always("stall", "hang", hang),
  always("stall", "drip", drip),
  always("refusal", "reset", reset),
  always("refusal", "cut body", cutBody),
  always("refusal", "endless body", endless),
  always("refusal", "compression bomb", compressionBomb(64_000_000)),
  always("refusal", "damaged gzip", body("not gzip", "application/json", 200, { "content-encoding": "gzip" })),
  always(
    "refusal",
    "redirect loop",
    respond(({ path, query }) => redirect(`${path}?${query}`, 307)),
  ),
  always("refusal", "429 for an hour", json({}, 429, { "retry-after": "3600" })),
  always("refusal", "500 with a long message", json({ error: "服务器内部错误。".repeat(5000) }, 500)),
  ...ERROR_STATUSES.map((code) =>
    always(
      code < 500 && code !== 408 && code !== 429 ? "absence" : "refusal",
      `${code} that echoes the key`,
      echo(code),
    ),
  ),
  always("shape", "200 that echoes the key", echo(200)),
  always("shape", "empty body", body("", "application/json")),
  always("shape", "empty object", json({})),
  always("shape", "list of numbers", json([1, 2])),
  always("shape", "a portal's page", html("<!doctype html><title>Guest Wi-Fi</title><p>Welcome to our hotel.</p>")),
  {
    name: "first half of the body",
    sort: "shape",
    inject: (healthy) => rewritten(healthy, (bytes) => bytes.subarray(0, bytes.length / 2)),
  },
  { name: "key echoed in a good reply", sort: "blemish", inject: (healthy) => rewrittenJson(healthy, withKeyInProse) },
  ...Array.from(
    { length: 3 * ROUNDS },
    (_, turn): Fault => ({
      name: `odd field ${turn + 1}`,
      sort: "blemish",
      inject: (healthy, pick) => rewrittenJson(healthy, (value) => withOddField(value, pick)),
    }),
  ),
];
