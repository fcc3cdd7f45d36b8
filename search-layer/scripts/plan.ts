import { main } from "../../shared/cli/main.ts";
import { plan } from "../src/plan/plan.ts";

main(plan);
