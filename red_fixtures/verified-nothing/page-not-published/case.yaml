code: verified-nothing/surface-disagrees
story: Both drafts were edited, and only one reached the site.
expected: 2
observed: 1
red:
  answers:
    https://docs.example/pricing: {text: Pricing. Further reading}
    https://docs.example/terms: {text: Terms}
green:
  answers:
    https://docs.example/pricing: {text: Pricing. Further reading}
    https://docs.example/terms: {text: Terms. Further reading}
