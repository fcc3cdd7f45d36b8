import { main } from "../../shared/cli/main.ts";
import { install } from "../install/operation.ts";

main(install);
