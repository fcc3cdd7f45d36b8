import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { credentialsSchema } from "../config/schema.ts";
import { FIGURE, LIMITS_TEMPLATE } from "../docs/limits.ts";
import { generatedFiles } from "../docs/pages.ts";

const read = (path) => readFileSync(join(INSTALL_ROOT, path), "utf8").replaceAll("\r\n", "\n");
const PAGES = ["README.md", ...readdirSync(join(INSTALL_ROOT, "docs")).map((name) => `docs/${name}`)];

test.each(Object.entries(await generatedFiles()))("%s is current (else run `npm run docs`)", (path, text) => {
  expect(read(path)).toBe(text);
});

test("every figure in the table of limits comes from the code", () => {
  const rows = read(LIMITS_TEMPLATE).match(/^\|.*/gm);
  expect(rows.filter((row) => /\d/.test(row.replace(FIGURE, "").split("|")[2]))).toEqual([]);
});

test("every link between pages leads to a file and a heading that exist", () => {
  const anchorsOf = (path) =>
    [...read(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\d -]/gu, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [
      ...read(page)
        .replace(/(`+)[\s\S]*?\1/g, "x")
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
    ].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(INSTALL_ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : [`${page}: ${link}`];
    }),
  );
  expect(broken).toEqual([]);
});

test("the schema accepts the documented search.json and rejects a wrong type", () => {
  const validate = new Ajv().compile(credentialsSchema());
  expect(validate(JSON.parse(/```json\n([^`]*)```/.exec(read("docs/configuration.md"))[1]))).toBe(true);
  expect(validate({ exa: { enabled: "perhaps" } })).toBe(false);
});
