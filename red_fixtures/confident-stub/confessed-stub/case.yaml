code: confident-stub/confessed-stub
story: Every signature is accepted, "for now". The same words on a real check are no finding.
path: auth.py
line: 1
