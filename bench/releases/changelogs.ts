import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** A file of a published package, such as `npm:express@5.1.0`. Its archive is downloaded once, into `folder`. */
export function fileOfPackage(spec: string, file: string, folder: string): string {
  const [, ecosystem, name = "", version] = /^(npm|pypi):(.+)@(.+)$/.exec(spec) ?? [];
  const root = `${name}-${version}`;
  const archive = `${root}${ecosystem === "npm" ? ".tgz" : ".tar.gz"}`;
  mkdirSync(folder, { recursive: true });
  if (!readdirSync(folder).includes(archive)) {
    const sdist = ["download", "--quiet", "--no-deps", "--no-binary", name, `${name}==${version}`];
    if (ecosystem === "npm")
      execFileSync("npm", ["pack", "--silent", "--ignore-scripts", `${name}@${version}`], { cwd: folder });
    else execFileSync("python3", ["-m", "pip", ...sdist], { cwd: folder });
  }
  const member = `${ecosystem === "npm" ? "package" : root}/${file}`;
  return execFileSync("tar", ["-xzOf", join(folder, archive), member], { encoding: "utf8", maxBuffer: 1e8 });
}
