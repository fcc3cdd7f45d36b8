// The process in which the MCP server has a long call made. Only bundle/mcp/apart.ts starts it.
import { serveCalls } from "../mcp/helper.ts";

serveCalls(process);
