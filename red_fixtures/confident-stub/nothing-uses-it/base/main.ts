export function main(price: number) {
  console.log(price);
}
