"""python -m benchmarks.topics CORPORA LABELS...: print the scores of topics as a Markdown table."""

import argparse
from pathlib import Path

from benchmarks.topics import methods
from benchmarks.topics.trials import scores, trials
from kazoe_server.topics.clustering.evidence import MEASURES, Evidence

COLUMNS = ("kazoe", "cross-validated", "no moves", "moves only", "paper's linking", "TF-IDF")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.topics", description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of the corpora that the labels name")
    parser.add_argument("labels", nargs="*", type=Path, help="more stories than those kept here")
    arguments = parser.parse_args()
    paths = [*arguments.labels, *sorted(Path(__file__).parent.glob("stories-*.json"))]
    lessons = [
        (trial, Evidence.gather(trial.era.bags, trial.era.day))
        for path in paths
        for trial in trials(path, arguments.corpora)
    ]
    fitted = methods.fit(lessons).round(2).tolist()
    print("Weights fitted on all:", dict(zip((*MEASURES, "bias"), fitted, strict=True)), "\n")

    print("| Labels | Articles |", " | ".join(COLUMNS), "|\n" + "|---" * (len(COLUMNS) + 2) + "|")
    for path in paths:
        unseen = methods.weighing(
            methods.fit([one for one in lessons if one[0].labels != path.stem])
        )
        for trial, evidence in (one for one in lessons if one[0].labels == path.stem):
            clusterings = [
                methods.topics(trial, evidence),
                methods.topics(trial, evidence, unseen),
                methods.topics(trial, evidence, moves=False),
                methods.events(trial, evidence),
                methods.paper_linking(trial, evidence),
                methods.tfidf_with_decay(trial),
            ]
            cells = ("{:.3f} / {:.3f}".format(*scores(trial, topic)) for topic in clusterings)
            print(
                f"| {path.stem} | {trial.variant} |", " | ".join(cells).replace(" / nan", ""), "|"
            )


if __name__ == "__main__":
    main()
