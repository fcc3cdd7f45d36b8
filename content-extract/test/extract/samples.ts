import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cli, sandbox } from "../../../shared/test/harness.ts";
import { extract, extractDocument } from "../../src/index.ts";

export const PROSE =
  "The harbour authority opened the new ferry terminal on Monday, after four years of work and two changes of builder.";

export function article(title = "Ferry terminal opens", text = PROSE) {
  return `<!doctype html><html><head><title>${title}</title></head><body><article><h1>${title}</h1><p>${text}</p><p>${text}</p></article></body></html>`;
}

export const WALL = `<html><head><title>Just a moment...</title></head><body>Enable JavaScript and cookies to continue<script>window._cf_chl_opt={}</script></body></html>`;

/** A user whose runs share one state folder. */
export function user(settings = {}) {
  const env = sandbox(settings);
  const run = (...args: string[]) => cli(extract, args, env);
  return {
    env,
    run,
    save(name: string, content: string | Uint8Array) {
      writeFileSync(join(env.HOME, name), content);
      return name;
    },
    /** The results of a call and of every `next` after it. */
    async follow(...args: string[]) {
      const results = [await run(...args)];
      for (let next = results[0].json.next; next; next = results.at(-1).json.next)
        results.push(await run(...next.slice(1)));
      return results;
    },
  };
}

export function convert(content: string | Uint8Array, url = "https://example.org/a", contentType?: string) {
  return extractDocument({ bytes: Buffer.from(content), url, contentType });
}
