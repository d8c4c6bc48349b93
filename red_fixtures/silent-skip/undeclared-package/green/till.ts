import { cents } from "coinage";

export const total = cents(8);
