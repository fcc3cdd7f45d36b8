import type { Format } from "./format.ts";
import { html } from "./html.ts";

const SIGN =
  /\bytInitialPlayerResponse(?:["']\])? ?= ?\{|\b__INITIAL_STATE__ ?= ?\{|\bwindow\._riskdata_|<form\b[^<>]{0,300}consent\.youtube\.com/;

/** A page of YouTube or Bilibili, fetched or saved: its markup is an empty shell, and its scripts hold the facts. */
export const videoPage: Format = {
  name: "video-page",
  signature({ text, url }) {
    const found = (text.includes("<script") || text.includes("<form")) && SIGN.exec(text);
    if (!found) return false;
    // Other sites have a state of the same name, and an article may quote these scripts.
    const isElsewhere =
      found[0].includes("INITIAL_STATE") && !/bilibili\.com/.test(url) && !/"(?:upData|trueCode)"/.test(text);
    const isScript = text.lastIndexOf("<script", found.index) > text.lastIndexOf("</script", found.index);
    return !isElsewhere && (isScript || found[0].startsWith("<form"));
  },
  async convert(source, options) {
    return (
      (await import("./recordings/page-data.ts")).readVideoPage(source.text, source.url) ??
      html.convert(source, options)
    );
  },
};
