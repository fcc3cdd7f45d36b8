import { main } from "../../shared/cli/main.ts";
import { map } from "../src/map/operation.ts";

main(map);
