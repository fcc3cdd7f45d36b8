import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const NPM = {
  "@types/express": "5.0.6",
  axios: "1.23.0",
  commander: "14.0.3",
  "date-fns": "4.4.0",
  express: "5.3.0",
  fastify: "5.12.10",
  ioredis: "6.2.0",
  sharp: "0.35.6",
  ws: "8.23.4",
  zod: "4.6.7",
};
const PYPI = [
  "click==8.5.1",
  "httpx==0.29.0",
  "pandas==3.1.2",
  "pydantic==2.14.4",
  "requests==2.34.2",
  "sqlalchemy==2.1.10",
];

const sitePackagesOf = (project: string): string => join(project, ".venv", "lib", "python3.11", "site-packages");

export function installNpm(project: string, dependencies: Record<string, string>): string {
  if (existsSync(join(project, "node_modules"))) return project;
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, "package.json"), JSON.stringify({ private: true, dependencies }));
  execFileSync("npm", ["install", "--ignore-scripts", "--omit=optional", "--no-audit", "--no-fund"], { cwd: project });
  return project;
}

export function installPypi(project: string, requirements: readonly string[]): string {
  if (existsSync(sitePackagesOf(project))) return project;
  execFileSync("python3", ["-m", "venv", "--without-pip", join(project, ".venv")]);
  const plainly = ["--quiet", "--no-compile", "--no-deps", "--only-binary=:all:"];
  execFileSync("python3", ["-m", "pip", "install", ...plainly, "--target", sitePackagesOf(project), ...requirements]);
  return project;
}

/** The packages that the questions are about, unless the folder has them already. */
export function installAll(project: string): string {
  return installPypi(installNpm(project, NPM), PYPI);
}

export function readmeOf(project: string, spec: string): string {
  const [ecosystem, name = ""] = spec.split(":");
  const folder = ecosystem === "npm" ? join(project, "node_modules", name) : sitePackagesOf(project);
  const isIt = (one: string): boolean => (ecosystem === "npm" ? /^readme\.md$/i.test(one) : one.startsWith(`${name}-`));
  return join(folder, readdirSync(folder).find(isIt) ?? "", ecosystem === "npm" ? "" : "METADATA");
}
