import { program } from 'commander';

program.option('--max-lines <count>', 'where to stop');
const options = program.parse().opts();
console.log(readLines(options.maxLines));
