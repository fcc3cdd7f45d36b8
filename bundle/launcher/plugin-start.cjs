// Claude Code runs this when a session starts, outside the sandbox that may keep a command from the registry.
if (!require("./packages.cjs").ensurePackages("plugin")) process.exitCode = 1;
