import { unescape as percentDecode } from "node:querystring";
import pMap from "p-map";
import { attempt } from "../../../../shared/attempt.ts";
import { userPath } from "../../../../shared/cli/user-file.ts";
import type { Context } from "../../../../shared/context.ts";
import { remainingMs, within } from "../../../../shared/deadline.ts";
import { Failure } from "../../../../shared/failure.ts";
import { parseAddress } from "../../reading/address.ts";
import { type Rechecked, recheckFile, recheckUrl } from "../../reading/recheck.ts";
import { addressOf, lastSnapshotOf } from "../../reading/snapshots.ts";

export const MOST_SOURCES = 100;
const SOURCES_AT_ONCE = 10;
/** A source that never answers must leave time to check the others. */
const READING_SHARE = 0.8;
const SITE = /^www\.|\/|\.(?:com|org|net|edu|gov|dev|(?!ts|js|py)[a-z]{2})$/i;

export type CitedSource = Rechecked;

/** A draft may be anyone's, so it cannot make us open a file: only one that the agent has read is checked. */
function readFileAt(ctx: Context, cited: string): string | undefined {
  return [cited, percentDecode(cited)].map((path) => userPath(ctx, path)).find((path) => lastSnapshotOf(ctx, path));
}

export const isReadFile = (ctx: Context, path: string): boolean => ctx.localFiles && !!readFileAt(ctx, path);

/** With no scheme, "example.org" is a host, but not "scan.png" or "index.js", nor a "notes.rs" that was read as a file. */
function webAddressOf(ctx: Context, target: string): URL | undefined {
  const url = parseAddress(target);
  if (!url || url.protocol === "file:") return undefined;
  return target.includes(":") || (SITE.test(target) && !isReadFile(ctx, target)) ? url : undefined;
}

async function readSource(ctx: Context, target: string, force: boolean): Promise<CitedSource> {
  if (target.startsWith("[")) {
    throw new Failure("bad_request", `The draft gives no address for ${target}`, {
      hint: `Add a line such as "${target} https://…" to its list of sources.`,
    });
  }
  const url = webAddressOf(ctx, target);
  if (!url) {
    const path = readFileAt(ctx, target);
    const file = path && (await recheckFile(ctx, path));
    if (file) return file;
    throw new Failure("unsupported", "This is no web address, nor a file that was read earlier", {
      hint: "Cite the full URL, or read the file with `extract --file` and cite that path. A path from `docs` needs the package's folder before it.",
    });
  }
  return recheckUrl(ctx, url, force);
}

/** Each cited source, as `extract` would read it now. Citations of places in one page share it. */
export async function readSources(
  ctx: Context,
  targets: readonly string[],
  force: boolean,
): Promise<(target: string) => CitedSource> {
  const addresses = [...new Set(targets.map(addressOf))];
  if (addresses.length > MOST_SOURCES) {
    throw new Failure("too_large", `The draft cites ${addresses.length} sources, and the most is ${MOST_SOURCES}`, {
      hint: "Check it a part at a time.",
    });
  }
  const read = async (bounded: Context, address: string): Promise<[string, CitedSource]> => {
    const { value, failure } = await attempt(() => readSource(bounded, address, force));
    return [address, failure ? { failure: failure.toJSON() } : value];
  };
  const sources = new Map(
    await within(ctx, remainingMs(ctx) * READING_SHARE, (bounded) =>
      pMap(addresses, (address) => read(bounded, address), { concurrency: SOURCES_AT_ONCE }),
    ),
  );
  return (target) => sources.get(addressOf(target)) ?? { failure: new Failure("internal", "Not read").toJSON() };
}
