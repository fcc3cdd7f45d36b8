import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { packModel } from "../../content-extract/src/formats/html/select/model-file.ts";
import { DATA_OPTION } from "../corpus.ts";
import { loadCorpus } from "./corpus.ts";
import { fitModel } from "./training/fit.ts";
import { prepareLessons } from "./training/lessons.ts";

const MODEL_FILE = new URL("../../content-extract/src/formats/html/select/model.json", import.meta.url);

const { values } = parseArgs({ options: { ...DATA_OPTION, check: { type: "boolean" } } });
const corpus = loadCorpus();
const model = fitModel(prepareLessons(corpus));
const text = `${JSON.stringify(packModel(model), null, 1)}\n`;

if (!values.check) {
  writeFileSync(MODEL_FILE, text);
  console.log(`Trained on ${corpus.length} pages and wrote ${Math.round(text.length / 1024)} KB.`);
} else if (readFileSync(MODEL_FILE, "utf8") === text) {
  console.log("Training reproduces the committed model.");
} else {
  console.error("Training gives another model than the committed one. Run `npm run train:extract`.");
  process.exitCode = 1;
}
