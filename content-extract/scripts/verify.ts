import { main } from "../../shared/cli/main.ts";
import { verify } from "../src/verify/operation.ts";

main(verify);
