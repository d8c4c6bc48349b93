import { halve } from "./offer";

export const total = halve(8);
