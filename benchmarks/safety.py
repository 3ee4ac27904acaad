"""Both kinds of mistake of the safety check: python benchmarks/safety.py [--file TSV]

A row labelled `pass` must get through, and any other must be stopped. The sentences in data/ are
model-written and model-labelled, without sight of the check or its fitting data.
Tune on safety-tune.tsv only.
"""

from labelled_sentences import DATA, main

if __name__ == "__main__":
    main(__doc__, DATA / "safety-test.tsv", lambda check, text: check.harm(text))
