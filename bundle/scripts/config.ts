import { main } from "../../shared/cli/main.ts";
import { config } from "../config/operation.ts";

main(config);
