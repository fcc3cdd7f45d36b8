import { main } from "../../shared/cli/main.ts";
import { verify } from "../src/commands/verify/operation.ts";

main(verify);
