import { main } from "../../shared/cli/main.ts";
import { map } from "../src/commands/map/operation.ts";

main(map);
