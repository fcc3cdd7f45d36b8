export const NOW = Date.parse("2026-06-15T12:00:00Z");
export const daysAgo = (days) => new Date(NOW - days * 86_400_000).toISOString();

/** A hit on a site of its own, named so that a test can list the order. */
export const hit = (name, title, more = {}) => ({ url: `https://${name}.example/page`, title, ...more });

export const names = (results) => results.map(({ url }) => new URL(url).hostname.replace(/\.example$/, ""));

export const listsOf = (lists) => Object.entries(lists).map(([source, hits]) => ({ source, queryIndex: 0, hits }));
