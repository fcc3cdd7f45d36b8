import { main } from "../../shared/cli/main.ts";
import { docs } from "../src/docs/operation.ts";

main(docs);
