import { githubWebHost } from "../../../../../shared/vendors/github.ts";
import type { Site } from "../site.ts";
import { githubAddress, githubKey } from "./address.ts";
import { connect } from "./client.ts";

export const site: Site = {
  id: "github",
  service: "github",
  examples: [
    "https://github.com/acme/app/issues/7",
    "https://github.com/acme/app/issues/7#issuecomment-901",
    "https://www.github.com/acme/app/pull/9/files",
    "https://redirect.github.com/acme/app/pull/9#discussion_r88",
    "https://github.com/acme/app/commit/5f3a9c1",
    "https://github.com/acme/app/discussions/12#discussioncomment-5",
  ],
  // Only a discussion needs a token, and without one its page is all there is.
  pageHelps: (failure) => failure.kind === "login_required",
  pageType: "github_discussion",
  locate(url, config) {
    const address = githubAddress(url, githubWebHost(config));
    if (!address) return undefined;
    return {
      key: githubKey(address),
      async read(ctx, options) {
        const client = connect(ctx, address.origin);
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
