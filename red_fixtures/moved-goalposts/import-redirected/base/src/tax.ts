export const rate = 0.02;
