import { discount } from "./sale.js";

export const total = discount(8);
