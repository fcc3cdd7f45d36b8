import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type MineruOptions, mineruFake } from "../../shared/test/fakes/mineru.ts";
import type { Routes } from "../../shared/test/fakes/server.ts";
import { cli, fake, sandbox } from "../../shared/test/harness.ts";
import { mineru, parseDocuments } from "../src/index.ts";

export const PDF_URL = "https://example.org/report.pdf";
export const PDF = "%PDF-1.7 a small document";
export const QUICKLY = ["--poll-interval", "0.01"];

/** A user with a token, and a MinerU whose routes `faults` may replace. */
export async function setup(options: MineruOptions = {}, faults: (routes: any) => Routes = () => ({}), more = {}) {
  const { routes, jobs } = mineruFake(options);
  const server = await fake({ ...routes, ...faults(routes) });
  const env = sandbox({ MINERU_TOKEN: "mineru-test-token", MINERU_API_BASE: server.url, ...more });
  return {
    server,
    jobs,
    env,
    one: (...args: string[]) => cli(mineru, [...args, ...QUICKLY], env),
    many: (...args: string[]) => cli(parseDocuments, [...args, ...QUICKLY], env),
    save(name: string, content = PDF) {
      writeFileSync(join(env.HOME, name), content);
      return name;
    },
  };
}
