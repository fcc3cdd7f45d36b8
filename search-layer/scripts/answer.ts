import { main } from "../../shared/cli/main.ts";
import { answer } from "../src/answer/answer.ts";

main(answer);
