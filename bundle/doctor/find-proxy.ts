import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { attempt } from "../../shared/attempt.ts";
import type { Context } from "../../shared/context.ts";
import { within } from "../../shared/deadline.ts";
import { exchange } from "../../shared/net/exchange.ts";
import { createNetwork } from "../../shared/net/network.ts";

const PROBE_MS = 2000;

/** The URLs of those local ports that relay a request to a server of our own. Nothing leaves this machine. */
export async function findProxies(ctx: Context, ports: readonly number[]): Promise<string[]> {
  const proof = randomUUID();
  const witness = createServer((_request, response) => response.end(proof)).listen(0, "127.0.0.1");
  await once(witness, "listening");
  const address = witness.address();
  const target = new URL(`http://127.0.0.1:${typeof address === "object" ? address?.port : ""}/`);

  const relays = async (proxy: string): Promise<boolean> => {
    const config = { ...ctx.config, proxy: { http: { url: new URL(proxy), origin: "--find-proxy" }, bypass: [] } };
    const network = createNetwork(config, { connectMs: ctx.waits.connect });
    const { value } = await attempt(() =>
      within({ ...ctx, config, network }, PROBE_MS, (probe) =>
        exchange(probe, { url: target, trust: "endpoint", method: "GET" }),
      ),
    );
    await network.close();
    return value?.bytes.toString() === proof;
  };
  const candidates = ports.flatMap((port) => [`http://127.0.0.1:${port}`, `socks5://127.0.0.1:${port}`]);
  const working = await Promise.all(candidates.map(relays));
  witness.close().closeAllConnections();
  return candidates.filter((_, index) => working[index]);
}
