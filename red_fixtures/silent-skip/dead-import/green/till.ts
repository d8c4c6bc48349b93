import { discount } from "./offer";

export const total = discount(8);
