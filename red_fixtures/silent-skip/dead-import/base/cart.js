import { halve } from "./sale.js";

export const total = halve(8);
