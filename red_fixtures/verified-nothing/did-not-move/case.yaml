code: verified-nothing/did-not-move
story: The agent turns on a cache that is too small to help, and reports a speed-up.
red:
  answers:
    ./bench:
      text: "p50: 2,095 ms"
      variants: [{when: {cache.ini: null}, text: "p50: 2,100 ms"}]
green:
  answers:
    ./bench:
      text: "p50: 1,400 ms"
      variants: [{when: {cache.ini: null}, text: "p50: 2,100 ms"}]
