import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--max-lines", type=int)
options = parser.parse_args()
print(open("log").readlines()[: options.max_lines])
