"""Find the wrong labels in the Bongard example, and learn a Prolog program from the rest."""

from pathlib import Path

import pyilp
from pyilp.filters import make_filter

here = Path(__file__).parent
data = pyilp.load(here / "bongard.pl")

noise_filter = make_filter("IM(6)", pyilp.TildeClassifier(), random_state=0)
X_clean, y_clean = noise_filter.fit_resample(data.examples, data.labels)
print(noise_filter.report_.sort_values("score", ascending=False).head().to_string(index=False))

suspects = set(data.examples.ids[noise_filter.flagged_])
flipped = set((here / "bongard-flipped.txt").read_text().split())
print(f"\n{len(suspects)} suspects, with {len(suspects & flipped)} of the {len(flipped)} flipped labels\n")

print(pyilp.TildeClassifier().fit(X_clean, y_clean).to_prolog())
