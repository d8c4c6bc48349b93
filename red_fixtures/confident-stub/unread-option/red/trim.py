import argparse

parser = argparse.ArgumentParser()
parser.add_argument("--max-lines", type=int)  # <- finding
options = parser.parse_args()
print(open("log").readlines())
