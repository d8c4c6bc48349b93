import { capped } from './limit.js';

export function main(price) {
  console.log(capped(price));
}
