"""Tells NetworkX what the back end `libgraph.nx_backend` serves.

Every `import networkx` runs this, so it stands outside `libgraph` and imports nothing.
"""

SAME = (
    "all_pairs_dijkstra all_pairs_dijkstra_path all_pairs_dijkstra_path_length "
    "all_pairs_shortest_path all_pairs_shortest_path_length ancestors average_clustering "
    "average_shortest_path_length betweenness_centrality bfs_edges bfs_layers bfs_predecessors "
    "bfs_successors bfs_tree center closeness_centrality clustering connected_components "
    "core_number descendants descendants_at_distance diameter dijkstra_path dijkstra_path_length "
    "eccentricity ego_graph harmonic_centrality has_path is_connected is_directed_acyclic_graph "
    "is_strongly_connected is_weakly_connected jaccard_coefficient k_core k_crust k_shell "
    "leiden_communities leiden_partitions modularity node_connected_component "
    "number_attracting_components number_connected_components "
    "number_strongly_connected_components number_weakly_connected_components pagerank periphery "
    "radius shortest_path shortest_path_length single_source_dijkstra single_source_dijkstra_path "
    "single_source_dijkstra_path_length single_source_shortest_path "
    "single_source_shortest_path_length single_target_shortest_path "
    "single_target_shortest_path_length transitivity triangles weakly_connected_components"
)
OTHER_SEEDS = "A seed gives one result on any device, but not the one that it gives in NetworkX."
NOTES = {
    "louvain_communities": OTHER_SEEDS,
    "louvain_partitions": OTHER_SEEDS,
    "strongly_connected_components": (
        "Components that do not reach each other may come in another order than in NetworkX."
    ),
}


def describe() -> dict[str, object]:
    functions: dict[str, object] = {name: {} for name in SAME.split()}
    functions |= {name: {"additional_docs": note} for name, note in NOTES.items()}
    return {
        "backend_name": "libgraph",
        "project": "libgraph",
        "package": "libgraph",
        "short_summary": "Graph analytics with the same results on the GPU and the CPU.",
        "default_config": {"device": "auto"},
        "functions": functions,
    }
