import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { docs } from "../../search-layer/src/index.ts";
import { runAndPrint } from "../../shared/operation.ts";
import { status } from "../../shared/test/fakes/server.ts";
import { cli, fake, sandbox } from "../../shared/test/harness.ts";
import { createSharedContext } from "../mcp/shared-server.ts";

test("npm sends the owner's token for the owner, and not for a shared server's client", async () => {
  const registry = await fake({ "*": status(404) });
  const env = sandbox({ PATH: process.env.PATH, npm_config_registry: `${registry.url}/` });
  writeFileSync(join(env.HOME, ".npmrc"), `${registry.url.replace("http:", "")}/:_authToken=npm_ownersown\n`);
  const sent = () => [...new Set(registry.calls.splice(0).map(({ bearer }) => bearer))];
  await cli(docs, ["npm:@corp/plans@1.0.0"], env);
  expect(sent()).toEqual(["npm_ownersown"]);
  const ctx = await createSharedContext({ env, cwd: env.HOME, localFiles: false });
  await runAndPrint(docs, { package: "npm:@corp/plans@1.0.0" }, ctx, { format: "json", spell: String }).catch(() => {});
  expect(sent()).toEqual([undefined]);
});
