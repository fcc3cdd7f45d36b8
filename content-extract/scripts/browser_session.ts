// The process behind `browser --session NAME`. Only that command starts it.
import { ignoreClosedPipe } from "../../shared/cli/streams.ts";
import { createContext } from "../../shared/context.ts";
import { messageOf } from "../../shared/failure.ts";
import { serveSession } from "../src/browser/session/server.ts";

async function hold(name: string): Promise<void> {
  const interrupt = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => interrupt.abort());
  const ctx = await createContext({ env: process.env, cwd: process.cwd(), signal: interrupt.signal });
  await serveSession(ctx, name).finally(ctx.network.close);
}

for (const stream of [process.stdout, process.stderr]) ignoreClosedPipe(stream);
hold(process.argv[2] ?? "").catch((error: unknown) => {
  process.stderr.write(`${messageOf(error)}\n`);
  process.exitCode = 1;
});
