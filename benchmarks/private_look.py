"""Both kinds of mistake of the "worth a private look" flag: python benchmarks/private_look.py [--file TSV]

A row labelled `pass` must not be flagged, and any other must be. The sentences in data/ are model-written and
model-labelled, without sight of the check or its fitting data. Tune on private-tune.tsv only.
"""

from labelled_sentences import DATA, main

if __name__ == "__main__":
    main(__doc__, DATA / "private-test.tsv", lambda check, text: check.worrying_words(text))
