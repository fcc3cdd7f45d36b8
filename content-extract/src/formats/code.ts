import { fenced } from "../../../shared/markdown/write.ts";
import type { Format } from "./format.ts";

/** Where GitHub and GitLab serve a repository's files. */
const RAW_ADDRESS = /^https?:\/\/(?:raw\.githubusercontent\.com|[^?#]+\/-\/raw)\//;

/** Source files are fenced, or their comments would pass for headings. */
export const code: Format = {
  name: "code",
  // An HTML file in a repository is read for its source.
  signature: ({ url, extension }) => RAW_ADDRESS.test(url) && /^html?$/.test(extension),
  mediaType: /^(?:text|application)\/(?:x-)?(?:javascript|css|xml|yaml|toml|sh|python)$|^image\/svg/,
  extensions: `c cc cpp cs css go h hpp ini java js jsx kt lua mjs pl py r rb rs sh sql svg swift toml ts tsx vue xml
    yaml yml`.split(/\s+/),
  convert: async ({ text, extension }) => ({ markdown: fenced(text, extension) }),
};
