import { main } from "../../shared/cli/main.ts";
import { mcp } from "../mcp/operation.ts";

main(mcp);
