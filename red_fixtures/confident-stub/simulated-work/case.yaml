code: confident-stub/simulated-work
story: The photo of a leaf is never looked at. After a pause, every plant has the same disease.
