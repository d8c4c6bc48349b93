code: silent-skip/stale-outputs
story: The text manifest was rebuilt and the media manifest is still the old one.
step: media
