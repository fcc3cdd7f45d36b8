import { main } from "../../shared/cli/main.ts";
import { thread } from "../src/thread/operation.ts";

main(thread);
