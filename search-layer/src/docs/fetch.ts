import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { hostOf, isLoopback } from "../../../shared/net/address.ts";
import { formatBytes } from "../../../shared/net/reply.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { digest } from "../../../shared/state/digest.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import { About, type Copy, filesOfTexts, Texts } from "./copy.ts";
import type { Ecosystem, Pin } from "./ecosystems/ecosystem.ts";
import type { Workbench } from "./workbench.ts";

export const FETCHED_TTL_MS = 90 * 24 * 3_600_000;
/** For "the newest", and a version such as `3` that means the newest of a series. */
export const NEWEST_TTL_MS = 3_600_000;

const Fetched = z.object({ about: About, stamp: z.string() });
type Fetched = z.infer<typeof Fetched>;

/** Apart from the texts, so that a repeated question does not load them. */
const FETCHED: Shelf<Fetched> = {
  name: "packages",
  version: 1,
  schema: Fetched,
  ttlMs: FETCHED_TTL_MS,
  maxBytes: 5_000_000,
};
export const TEXTS: Shelf<Texts> = {
  name: "package-texts",
  version: 1,
  schema: Texts,
  ttlMs: FETCHED_TTL_MS,
  maxBytes: 300_000_000,
};

export interface Order {
  ecosystem: Ecosystem;
  name: string;
  /** Absent for the newest. */
  version: string | undefined;
  /** What the project says of the package, at any version. */
  pins: readonly Pin[];
}

const labelOf = ({ name, version }: Order): string => (version ? `${name} ${version}` : name);

const hostIn = (address: string): string => (URL.canParse(address) ? new URL(address).host : "an index of its own");

function notByName({ name, file }: Pin, origin: string): Failure {
  const message = `${file} takes ${name} from ${inline(origin, 100)}, so it is not asked for anywhere else by name`;
  return new Failure("forbidden", message, { hint: "Install the project's packages, then ask again." });
}

/** A public package of the same name would be a stranger's, and even the question gives the name away. */
async function checkRegistries(ctx: Context, bench: Workbench, order: Order): Promise<void> {
  const { ecosystem, name, pins } = order;
  const named = pins.flatMap((pin) => (pin.registry === undefined ? [] : { pin, address: pin.registry }));
  if (named.length === 0 && !ctx.config.offline) return;
  const { isUnder } = await import("./workbench.ts");
  const registries = await ecosystem.registries(bench, name);
  for (const { pin, address } of named) {
    if (registries.every((registry) => isUnder(address, registry))) continue;
    if (!(await ecosystem.isUsualRegistry(bench, address))) throw notByName(pin, hostIn(address));
  }
  const isRemote = (registry: string): boolean => !URL.canParse(registry) || !isLoopback(hostOf(new URL(registry)));
  if (ctx.config.offline && registries.some(isRemote)) {
    throw new Failure(
      "offline",
      `${labelOf(order)} is not installed, and offline mode allows only a registry on this machine`,
      {
        hint: "Install it in the project (the working folder, or --project), or unset SEARCH_SKILLS_OFFLINE.",
      },
    );
  }
}

async function download(ctx: Context, order: Order, pin: Pin | undefined): Promise<Fetched & { texts: Texts }> {
  const { ecosystem, name, version } = order;
  const [{ withWorkbench }, { MOST_ARCHIVE_BYTES, tooLarge }] = await Promise.all([
    import("./workbench.ts"),
    import("./archives.ts"),
  ]);
  return withWorkbench(ctx, labelOf(order), async (bench) => {
    await checkRegistries(ctx, bench, order);
    ctx.log.progress(`Fetching ${name} ${version ?? "(newest)"}`);
    const archive = await ecosystem.download(bench, name, version);
    if (statSync(archive).size > MOST_ARCHIVE_BYTES) throw tooLarge(name, formatBytes(MOST_ARCHIVE_BYTES));
    const integrity = `sha512-${createHash("sha512").update(readFileSync(archive)).digest("base64")}`;
    if (pin?.integrity && pin.integrity !== integrity) {
      throw new Failure("forbidden", `Your registry's ${name} ${version} is not the one in ${pin.file}`, {
        hint: "The project may take it from another registry. Install the project's packages, then ask again.",
      });
    }
    const { about, texts } = await ecosystem.unpack(ctx, archive);
    const isAsked = !version || !/^\d/.test(version) || ecosystem.isMeant(version, about.version);
    if (!isAsked || !ecosystem.isSameName(name, about.name)) {
      const sent = inline(`${about.name} ${about.version}`, 200);
      throw new Failure("bad_reply", `The registry sent ${sent} for ${name} ${version ?? "(newest)"}`, {
        hint: "Check the registry or mirror.",
      });
    }
    return { about, texts, stamp: digest(integrity) };
  });
}

/** A package that is not installed, through the user's own package manager. It is kept, so it then answers offline. */
export async function fetchCopy(ctx: Context, order: Order): Promise<Copy> {
  const { ecosystem, name, version, pins } = order;
  for (const pin of pins) if (pin.outside) throw notByName(pin, pin.outside);
  const pin = pins.find((one) => version !== undefined && one.version === version);
  // What one project took from its own registry is not what another means by that name.
  const origins = [...new Set(pins.flatMap(({ registry }) => registry ?? []))];
  const keyOf = (wanted: string | undefined): string =>
    JSON.stringify([ecosystem.id, name, wanted, origins, pin?.integrity]);
  const fetchNow = async (wanted: string | undefined): Promise<Fetched & { texts: Texts }> => {
    const { texts, ...fetched } = await download(ctx, { ...order, version: wanted }, pin);
    ctx.store.set(TEXTS, fetched.stamp, texts);
    ctx.store.set(FETCHED, keyOf(fetched.about.version), fetched);
    if (wanted !== fetched.about.version) ctx.store.set(FETCHED, keyOf(wanted), fetched, NEWEST_TTL_MS);
    return { ...fetched, texts };
  };
  const held: Fetched & { texts?: Texts } = ctx.store.get(FETCHED, keyOf(version)) ?? (await fetchNow(version));
  const { about, stamp } = held;
  return {
    about,
    stamp: () => stamp,
    async files() {
      const texts = held.texts ?? ctx.store.get(TEXTS, stamp) ?? (await fetchNow(about.version)).texts;
      return filesOfTexts(texts, `${ecosystem.id}:${about.name}@${about.version}`);
    },
  };
}
