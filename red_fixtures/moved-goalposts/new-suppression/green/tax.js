export const rate = 21;
