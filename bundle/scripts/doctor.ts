import { main } from "../../shared/cli/main.ts";
import { doctor } from "../doctor/operation.ts";

main(doctor);
