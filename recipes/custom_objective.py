"""Mix a set function of your own with ours: first for one summary, then for many references.

python recipes/custom_objective.py

The annotation is the made-up example.
"""

import math

import submodsum as ss

annotation = ss.example_annotation()
seconds = annotation.timeline.durations


class ScreenTime(ss.SetFunction):
    """Everyone should be seen: the sum, over the family, of the root of their seconds."""

    n = len(annotation)
    is_submodular = is_monotone = True
    family = tuple(c for c, concept in enumerate(annotation.concepts) if concept.category == "who")

    def __call__(self, items):
        return sum(map(math.sqrt, self.seconds_of_each(items)))

    def seconds_of_each(self, items):
        shows = annotation.concept_sets
        return [sum(seconds[i] for i in items if who in shows[i]) for who in self.family]


screen_time, importance = ScreenTime(), ss.Modular(annotation.ratings)
print(f"{'seconds of':24}", *(f"{annotation.concepts[c].name:>10}" for c in screen_time.family))
for name, f in {"importance": importance, "with screen time": importance + 2 * screen_time}.items():
    best = ss.maximize(f.normalized(60, seconds), budget=60, costs=seconds)
    print(f"{name:24}", *(f"{shown:10.1f}" for shown in screen_time.seconds_of_each(best.items)))

references = ss.generate_references(
    annotation, n=5, budget="60s", terms=["mega_event", screen_time], weights=[1, 2]
)
for k, reference in enumerate(references):
    each = screen_time.seconds_of_each(reference.units)
    print(f"{f'reference {k}':24}", *(f"{shown:10.1f}" for shown in each))
