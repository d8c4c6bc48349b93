code: verified-nothing/mirror
story: The check reads the draft that the step itself wrote, not the page that was deployed.
step: publish
red:
  env: {PAGE: draft.html}
  answers:
    draft.html: {text: <h2>Pricing</h2>}
green:
  env: {PAGE: site/pricing.html}
  answers:
    site/pricing.html: {text: <h2>Pricing</h2>}
