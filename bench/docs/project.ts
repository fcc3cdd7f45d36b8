import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const NPM = {
  "@types/express": "5.0.6",
  ajv: "8.21.0",
  axios: "1.23.0",
  cheerio: "1.2.0",
  chokidar: "6.0.1",
  commander: "14.0.3",
  "date-fns": "4.4.0",
  execa: "9.6.1",
  express: "5.3.0",
  fastify: "5.12.10",
  got: "14.6.6",
  ioredis: "6.2.0",
  jsonwebtoken: "9.0.3",
  ky: "1.14.3",
  lodash: "4.18.1",
  luxon: "3.7.2",
  mongoose: "9.14.1",
  pino: "10.4.0",
  sharp: "0.35.6",
  "socket.io": "4.8.4",
  undici: "7.30.5",
  ws: "8.23.4",
  yargs: "18.2.1",
  zod: "4.6.7",
};
const PYPI = [
  "aiohttp==3.14.5",
  "attrs==26.1.0",
  "beautifulsoup4==4.15.0",
  "click==8.5.1",
  "fastapi==0.170.4",
  "flask==3.1.3",
  "httpx==0.29.0",
  "jinja2==3.1.6",
  "loguru==0.8.0",
  "numpy==2.4.6",
  "pandas==3.1.2",
  "pillow==13.0.0",
  "polars==2.2.0",
  "pydantic==2.14.4",
  "redis==8.2.1",
  "requests==2.34.2",
  "rich==15.0.0",
  "scikit-learn==1.9.1",
  "sqlalchemy==2.1.10",
  "tenacity==9.2.1",
  "tqdm==4.70.2",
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
  const isIt = (one: string): boolean =>
    ecosystem === "npm" ? /^readme\.md$/i.test(one) : one.startsWith(`${name.replace("-", "_")}-`);
  return join(folder, readdirSync(folder).find(isIt) ?? "", ecosystem === "npm" ? "" : "METADATA");
}
