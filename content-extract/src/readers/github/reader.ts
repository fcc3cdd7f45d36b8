import { githubWebHost } from "../../../../shared/vendors/github.ts";
import type { Reader, Target } from "../reader.ts";
import { githubAddress, githubKey } from "./address.ts";

/** A file's page is mostly scripts. Its raw address serves the file itself. */
function rawFile({ protocol, host, pathname }: URL): Target | undefined {
  const blob = /^(?:www\.)?github\.com$/.test(host) && /^(\/[^/]+\/[^/]+)\/(?:blob|raw)(\/.+)$/.exec(pathname);
  return blob ? { address: new URL(`${protocol}//raw.githubusercontent.com${blob[1]}${blob[2]}`) } : undefined;
}

export const reader: Reader = {
  id: "github",
  service: "github",
  examples: [
    "https://github.com/acme/app/issues/7",
    "https://github.com/acme/app/issues/7#issuecomment-901",
    "https://www.github.com/acme/app/pull/9/files",
    "https://redirect.github.com/acme/app/pull/9#discussion_r88",
    "https://github.com/acme/app/commit/5f3a9c1",
    "https://github.com/acme/app/discussions/12#discussioncomment-5",
    "https://github.com/acme/app/blob/main/README.md",
  ],
  // Only a discussion needs a token, and without one its page is all there is.
  pageHelps: (failure) => failure.kind === "login_required",
  pageType: "github_discussion",
  locate(url, config) {
    const address = githubAddress(url, githubWebHost(config));
    if (!address) return rawFile(url);
    return {
      key: githubKey(address),
      async thread(ctx, options) {
        const client = (await import("./client.ts")).connect(ctx, address.origin);
        const { read } = await (address.kind === "commit"
          ? import("./commit.ts")
          : address.kind === "discussions"
            ? import("./discussion.ts")
            : import("./issue.ts"));
        const draft = await read(client, address, options);
        return { ...draft, notes: [...client.notes, ...(draft.notes ?? [])] };
      },
    };
  },
};
