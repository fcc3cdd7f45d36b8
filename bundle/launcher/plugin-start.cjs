// Claude Code runs this when a session starts. It enables a plugin even if fetching its packages failed or ran out of
// time, and reads one that was added by path from a folder for which it fetched none.
const isOffline = /^(?:1|true|yes|on)$/i.test(process.env.SEARCH_SKILLS_OFFLINE ?? "");
if (!require("./packages.cjs").ensurePackages(true, isOffline ? ["--offline"] : [])) process.exitCode = 1;
