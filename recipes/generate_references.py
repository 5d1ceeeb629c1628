"""Generate references from an annotation, and see how they measure up.

python recipes/generate_references.py [ANNOTATION]

Without an argument it uses the made-up example.
"""

import sys

import submodsum as ss
from submodsum.timeline import format_clock

annotation = ss.read_annotation(sys.argv[1]) if len(sys.argv) > 1 else ss.example_annotation()
references = ss.generate_references(annotation, n=100, budget="5%", seed=0)
print(f"{len(references)} references of {annotation.video}")

print(ss.evaluate(None, annotation, references))  # each against the others, beside baselines

print("\nThe first reference, which has the best compromise of weights:")
for start, end in references[0].segments:
    shown = (annotation.timeline.starts >= start) & (annotation.timeline.ends <= end)
    concepts = {c for unit in shown.nonzero()[0] for c in annotation.concept_sets[unit]}
    names = ", ".join(annotation.concepts[c].name for c in sorted(concepts))
    print(f"{format_clock(start)} to {format_clock(end)}  {names}")
