/* eslint-disable */ // <- finding
export const rate = 20;
