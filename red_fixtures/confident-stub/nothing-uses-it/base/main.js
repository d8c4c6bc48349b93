export function main(price) {
  console.log(price);
}
