import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { packTar } from "modern-tar";
import { zipOf } from "./mineru.ts";
import { body, html, json, type Routes, respond } from "./server.ts";

/** One published version. `about` adds to its package.json, or to its METADATA's headers. */
export interface FakePackage {
  name: string;
  version: string;
  files: Record<string, string>;
  about?: Record<string, unknown>;
}

export async function tarballOf(files: Record<string, string>, top: string): Promise<Buffer> {
  const entries = Object.entries(files).map(([path, text]) => ({
    header: { name: `${top}/${path}`, size: Buffer.byteLength(text), mtime: new Date(0) },
    body: text,
  }));
  return gzipSync(await packTar(entries));
}

export function npmFiles({ name, version, files, about }: FakePackage): Record<string, string> {
  return { "package.json": JSON.stringify({ name, version, ...about }), ...files };
}

export function wheelFiles({ name, version, files, about }: FakePackage): Record<string, string> {
  const info = `${name.replaceAll("-", "_")}-${version}.dist-info`;
  const { "README.md": readme = "", ...code } = files;
  const headers = { "Metadata-Version": "2.1", Name: name, Version: version, ...about };
  const head = Object.entries(headers).map(([key, value]) => `${key}: ${value}\n`);
  const all = {
    ...code,
    [`${info}/METADATA`]: `${head.join("")}Description-Content-Type: text/markdown\n\n${readme}`,
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nGenerator: test\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
  };
  const record = [...Object.keys(all), `${info}/RECORD`].map((path) => `${path},,\n`).join("");
  return { ...all, [`${info}/RECORD`]: record };
}

const hash = (kind: string, bytes: Uint8Array) => createHash(kind).update(bytes);

/** An npm registry. Of each name, the last version given is the newest. With a token, it asks for that. */
export async function npmRegistry(packages: readonly FakePackage[], token?: string): Promise<Routes> {
  const packed = await Promise.all(
    packages.map(async (one) => ({
      ...one,
      path: `/${one.name}/-/${one.name.replace(/.*\//, "")}-${one.version}.tgz`,
      bytes: await tarballOf(npmFiles(one), "package"),
    })),
  );
  return {
    "GET /*": respond(({ path, origin, bearer }) => {
      if (token && bearer !== token) return json({ error: "Authentication required" }, 401);
      const archive = packed.find((one) => one.path === decodeURIComponent(path));
      if (archive) return body(archive.bytes, "application/octet-stream");
      const own = packed.filter(({ name }) => `/${name}` === decodeURIComponent(path));
      const newest = own.at(-1);
      if (!newest) return json({ error: "Not found" }, 404);
      const versions = own.map(({ name, version, about, path, bytes }) => {
        const integrity = `sha512-${hash("sha512", bytes).digest("base64")}`;
        const dist = { tarball: origin + path, shasum: hash("sha1", bytes).digest("hex"), integrity };
        return [version, { name, version, ...about, dist }];
      });
      return json({
        name: newest.name,
        "dist-tags": { latest: newest.version },
        versions: Object.fromEntries(versions),
        time: Object.fromEntries(own.map(({ version }) => [version, "2020-01-01T00:00:00.000Z"])),
      });
    }),
  };
}

/** A Python index at /simple (PEP 503). */
export function pythonIndex(packages: readonly FakePackage[]): Routes {
  const routes: Routes = {};
  const links = new Map<string, string>();
  for (const one of packages) {
    const [file, wheel] = [`${one.name.replaceAll("-", "_")}-${one.version}-py3-none-any.whl`, zipOf(wheelFiles(one))];
    routes[`GET /files/${file}`] = body(wheel, "application/octet-stream");
    const link = `<a href="/files/${file}#sha256=${hash("sha256", wheel).digest("hex")}">${file}</a>`;
    links.set(one.name, (links.get(one.name) ?? "") + link);
  }
  for (const [name, all] of links) routes[`GET /simple/${name}/`] = html(`<!DOCTYPE html><body>${all}</body>`);
  return routes;
}

/** A repository's tags on GitHub, each with its files. An archive is sent from another address, as GitHub's is. */
export async function taggedRepository(repo: string, tags: Record<string, Record<string, string>>): Promise<Routes> {
  const refs = Object.keys(tags).map((tag) => ({ ref: `refs/tags/${tag}` }));
  const routes: Routes = { [`GET /repos/${repo}/git/matching-refs/tags`]: json(refs) };
  for (const [index, [tag, files]] of Object.entries(tags).entries()) {
    const path = tag.split("/").map(encodeURIComponent).join("/");
    routes[`GET /repos/${repo}/tarball/refs/tags/${path}`] = respond(({ origin }) =>
      body("", "text/html", 302, { location: `${origin}/codeload/${index}` }),
    );
    routes[`GET /codeload/${index}`] = body(await tarballOf(files, "owner-repo-1234567"), "application/x-gzip");
  }
  return routes;
}
