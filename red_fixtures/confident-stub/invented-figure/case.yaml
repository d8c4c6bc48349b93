code: confident-stub/invented-figure
story: The error rate on the dashboard is a random number.
path: kpi.js
line: 1
