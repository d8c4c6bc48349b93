import { capped } from './limit';

export function main(price: number) {
  console.log(capped(price));
}
