import { halve } from "./sale.js"; // <- finding

export const total = halve(8);
