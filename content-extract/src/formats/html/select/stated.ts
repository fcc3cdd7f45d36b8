import { type JsonObject, typeOf } from "../linked-data.ts";
import type { Head } from "../metadata.ts";
import type { TextBlock } from "./layout.ts";

const MAX_STATED_CHARS = 20_000;
const MIN_BLOCK_CHARS = 50;
const OPENING_LETTERS = 24;

/** The start of what the things give as their own text: an article's body, a product's description, a question. */
function statedText(things: JsonObject[]): string {
  return things
    .filter((thing) => !/Organization|WebSite|Person/.test(typeOf(thing)))
    .flatMap((thing) => [thing.articleBody, thing.text, thing.description])
    .filter((text) => typeof text === "string")
    .join(" ")
    .slice(0, MAX_STATED_CHARS);
}

function lettersOf(text: string): string {
  return text.replace(/<[^<>]{0,200}>|&#?\w{1,8};|[^a-zA-Z\d\u00C0-\u1FFF\u3040-\uD7AF]/g, "");
}

/** A test of whether the page repeats a block's opening for search engines, in its JSON-LD or its description. */
export function statedTest({ things, meta }: Head): (block: TextBlock) => boolean {
  const descriptions = `${meta.get("og:description") ?? ""} ${meta.get("description") ?? ""}`.slice(0, 2000);
  const stated = lettersOf(`${descriptions} ${statedText(things)}`);
  return ({ text, counts }) => {
    const opening = counts.chars < MIN_BLOCK_CHARS ? "" : lettersOf(text.slice(0, 80)).slice(0, OPENING_LETTERS);
    return opening !== "" && stated.includes(opening);
  };
}
