import { program } from 'commander';

program.option('--max-lines <count>', 'where to stop'); // <- finding
const options = program.parse().opts();
console.log(readLines());
