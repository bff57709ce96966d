import conformance


def test_every_node_test_passes_or_is_a_known_refusal():
    outcomes = conformance.run_suite()
    assert len(outcomes) == 1560
    assert not (problems := conformance.problems(outcomes)), "\n".join(problems)
    assert conformance.operators_page(outcomes) == conformance.OPERATORS_PAGE.read_text(), (
        "docs/operators.md is out of date: run tests/models/conformance.py --update"
    )
