import * as z from "zod/mini";
import { compareVersions, ofSeries, parseVersion } from "../../../../../shared/text/versions.ts";
import { optionalSteps } from "../draft.ts";
import { repoUrl } from "../repo-address.ts";
import { BACKPORT_NOTE, type FindShipment, type Shipment, tagOf, versionTags } from "../shipment.ts";
import { connect } from "./client.ts";

export const MAX_TAG_PAGES = 10;

/** GitLab lists the tags that hold a commit. */
export const findShipment: FindShipment = async (ctx, repo, { commit, have }) => {
  const client = connect(ctx, repo);
  const optional = optionalSteps();
  const path = `${client.project}/repository/commits/${encodeURIComponent(commit)}/refs?type=tag`;
  const { items, whole } = await client.list(path, z.object({ name: z.string() }), MAX_TAG_PAGES, optional);
  const holding = versionTags(items.map(({ name }) => name));
  const wanted = parseVersion(have ?? "");
  const tags = ofSeries(holding, repo.repo, wanted);
  const [first = holding[0], last] = [tags[0], tags.at(-1)];
  const doubt = !whole && `Not every tag could be checked${optional.failure ? `: ${optional.failure.message}` : ""}.`;
  const shipment: Shipment = {
    release: first?.name,
    release_url: first && `${repoUrl(repo)}/-/tags/${encodeURIComponent(first.name)}`,
    stable_release: first?.version.isPrerelease ? tags.find(({ version }) => !version.isPrerelease)?.name : undefined,
    release_note: doubt || (first ? undefined : "No version's tag contains it."),
  };
  if (!have) return shipment;
  const tag = tagOf(have, holding, repo);
  if (tag) return { ...shipment, in_your_version: true, version_note: `${tag} contains the commit.` };
  const isLacking = whole && wanted && (last ? compareVersions(wanted, last.version) < 0 : holding.length === 0);
  return isLacking
    ? { ...shipment, in_your_version: false, version_note: `No tag of ${have} contains the commit. ${BACKPORT_NOTE}` }
    : { ...shipment, in_your_version: null, version_note: doubt || `No tag of ${have} was found.` };
};
