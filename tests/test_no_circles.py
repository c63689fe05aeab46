"""No modules import one another in a circle, even inside a function or for types alone."""

from graphlib import TopologicalSorter

import grimp


def test_the_modules_can_be_put_in_an_order():
    graph = grimp.build_graph("guard", "guard_rules", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # A circle raises an error that lists its modules.
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("guard.project.project") < order.index("guard.forecast.codebase")
