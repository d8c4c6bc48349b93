// @ts-nocheck // <- finding
export const rate = 20;
