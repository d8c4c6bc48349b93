import { cents } from "coinage"; // <- finding

export const total = cents(8);
