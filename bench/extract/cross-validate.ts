import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { extractWithModel, type HtmlPage } from "../../content-extract/src/formats/html/engine.ts";
import { packModel, unpackModel } from "../../content-extract/src/formats/html/select/model-file.ts";
import type { ContentModel } from "../../content-extract/src/formats/html/select/score.ts";
import { type CorpusPage, foldsBySite } from "./corpus.ts";
import { fitModel } from "./training/fit.ts";
import { type Lesson, prepareLessons } from "./training/lessons.ts";

const FOLDS = 5;

/** Always by way of the file's form, which rounds some weights, so that it scores as a shipped model would. */
function savedOrFitted(file: string | undefined, fit: () => ContentModel): ContentModel {
  if (!file) return unpackModel(packModel(fit()));
  if (!existsSync(file)) writeFileSync(file, JSON.stringify(packModel(fit())));
  return unpackModel(JSON.parse(readFileSync(file, "utf8")));
}

/**
 * Extracts each page with a model that was trained, from the start, without any page of its site.
 * With a `modelFolder` the models are kept for the next run, which suits work on the steps after scoring.
 */
export function crossValidate(corpus: CorpusPage[], modelFolder?: string): Map<CorpusPage, HtmlPage> {
  if (modelFolder) mkdirSync(modelFolder, { recursive: true });
  const results = new Map<CorpusPage, HtmlPage>();
  let lessons: Lesson[] | undefined;
  for (const [at, fold] of foldsBySite(corpus, FOLDS).entries()) {
    const fit = (): ContentModel => {
      console.error(`Training without fold ${at + 1} of ${FOLDS}`);
      const sites = new Set(fold.map((page) => page.site));
      lessons ??= prepareLessons(corpus);
      return fitModel(lessons.filter((lesson) => !sites.has(lesson.site)));
    };
    const model = savedOrFitted(modelFolder && join(modelFolder, `fold-${at + 1}.json`), fit);
    for (const page of fold) results.set(page, extractWithModel(page.html, { url: page.url }, model));
  }
  return results;
}
