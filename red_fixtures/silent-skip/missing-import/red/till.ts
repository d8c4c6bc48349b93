import { halve } from "./offer"; // <- finding

export const total = halve(8);
