"""The extension, which mirrors the C API. Its sources are in python/binding."""

import enum
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

_Text: TypeAlias = str | None
# The comparisons made, those that failed, the largest error and the first mismatch.
_Validation: TypeAlias = tuple[int, int, float, str]

version: str
metrics: tuple[str, ...]
pipeline_recall: float
default_resolution: float

class Context:
    progress: Callable[[str, float], object] | None
    on_main_thread: bool
    interruptible: bool
    memory_used: int
    memory_peak: int
    def __init__(self, device: str, /) -> None: ...
    @property
    def cancelled(self) -> bool: ...
    @property
    def device(self) -> str: ...
    def open(self) -> None: ...
    def trim(self) -> None: ...
    def set_limits(self, threads: int, memory: int, /) -> None: ...
    def describe_gpus(self) -> list[tuple[str, int, tuple[int, int], int]]: ...

class View:
    rows: int
    cols: int
    type: str
    address: int
    def __init__(self, capsule: object, owner_gpu: int, /) -> None: ...

def copy(context: Context, source: View, target: View, /) -> None: ...

class Merge(enum.Enum):
    max = 0
    sum = 1
    min = 2
    mean = 3
    mutual = 4

class Csr:
    rows: int
    cols: int
    offsets: View
    indices: View
    values: View
    holds_distances: bool

def wrap_csr(
    context: Context,
    rows: int,
    cols: int,
    offsets: View,
    indices: View,
    values: View | None,
    distances: bool,
    /,
) -> Csr: ...
def wrap_pattern(
    context: Context, rows: int, cols: int, offsets: View, indices: View, /
) -> Csr | None: ...
def csr_from_coo(
    context: Context, rows: int, cols: int, row_indices: View, col_indices: View, values: View, /
) -> Csr: ...
def is_symmetric(context: Context, csr: Csr, /) -> bool: ...
def symmetrize(context: Context, csr: Csr, merge: Merge, /) -> Csr: ...

class Preparation(enum.Enum):
    none = 0
    tfidf = 1
    l2 = 2
    binary = 3
    counts = 4
    standardize = 5

class Matrix:
    rows: int
    cols: int
    csr: Csr | None
    array: View

def sparse_matrix(context: Context, csr: Csr, /) -> Matrix: ...
def dense_matrix(context: Context, view: View, /) -> Matrix: ...
def prepare(
    context: Context, matrix: Matrix, preparation: Preparation, corpus: Matrix | None, /
) -> Matrix: ...

class Objective(enum.Enum):
    modularity = 0
    cpm = 1

class Effort(enum.Enum):
    default = 0
    fast = 1
    best = 2

class CommunityOptions:
    def __init__(
        self,
        resolutions: View,
        seed: int,
        objective: Objective,
        effort: Effort,
        initial: View | None,
        max_levels: int,
        keep_levels: bool,
        /,
    ) -> None: ...

class Partition:
    labels: View
    count: int
    modularity: float
    quality: float
    resolution: float
    each_resolution: list[Partition]
    levels: list[View]

class Scores:
    modularity: float
    cpm: float
    cpm_resolution: float
    coverage: float
    labels: View
    sizes: View
    internal_weights: View
    volumes: View
    conductances: View
    components: View

def louvain(context: Context, graph: Csr, options: CommunityOptions, /) -> Partition: ...
def leiden(context: Context, graph: Csr, options: CommunityOptions, /) -> Partition: ...
def components(context: Context, graph: Csr, /) -> Partition: ...
def contract(context: Context, graph: Csr, labels: View, groups: int, /) -> Csr: ...
def score(context: Context, graph: Csr, labels: View, resolution: float, /) -> Scores: ...
def compare_labels(context: Context, labels: View, truth: View, /) -> tuple[float, float]: ...

class Records:
    @property
    def id_column(self) -> int: ...
    @property
    def ids(self) -> list[str]: ...
    @property
    def texts(self) -> list[str]: ...

class Matches:
    @property
    def offsets(self) -> View: ...
    @property
    def indices(self) -> View: ...
    @property
    def similarities(self) -> View: ...
    @property
    def groups(self) -> View: ...
    @property
    def sizes(self) -> View: ...
    @property
    def representatives(self) -> View: ...
    @property
    def token_count(self) -> int: ...
    @property
    def without_tokens(self) -> int: ...

def read_records(
    context: Context, path: bytes, column: bytes, id_column: bytes | None, header: bool | None, /
) -> Records: ...
def create_records(context: Context, texts: bytes, ids: bytes | None, /) -> Records: ...
def find_matches(
    context: Context, a: Records, b: Records | None, tokens: str, limits: SimilarityOptions, /
) -> Matches: ...
def write_matches(context: Context, path: bytes, matches: Matches, /) -> None: ...
def write_groups(context: Context, path: bytes, matches: Matches, /) -> None: ...

class MarkerTest(enum.Enum):
    wilcoxon = 0
    t = 1

class MarkerInput(enum.Enum):
    whole_counts = 0
    counts = 1
    logs = 2

class Markers:
    communities: View
    features: View
    scores: View
    fold_changes: View
    shares_in: View
    shares_out: View
    p_adjusted: View

def markers(
    context: Context,
    matrix: Matrix,
    labels: View,
    communities: int,
    test: MarkerTest,
    input: MarkerInput,
    top: int,
    /,
) -> Markers: ...
def pipeline_markers(context: Context, pipeline: Pipeline, counts: Matrix, /) -> Markers: ...
def write_markers(
    context: Context,
    path: bytes,
    markers: Markers,
    features: Table | None,
    communities: Table | None,
    /,
) -> None: ...

class Members:
    degrees: View
    inside_degrees: View
    pageranks: View
    participations: View
    ranks: View
    offsets: View
    vertices: View

class Bridges:
    weights: View
    communities: View
    offsets: View
    carriers: View
    shares: View

def members(context: Context, graph: Csr, labels: View, communities: int, /) -> Members: ...
def bridges(
    context: Context, graph: Csr, labels: View, communities: int, top: int, carriers: int, /
) -> Bridges: ...
def write_members(
    context: Context,
    path: bytes,
    members: Members,
    ids: Table | None,
    communities: Table | None,
    top: int,
    /,
) -> None: ...
def write_bridges(
    context: Context,
    path: bytes,
    bridges: Bridges,
    ids: Table | None,
    communities: Table | None,
    top: int,
    /,
) -> None: ...

class Direction(enum.Enum):
    auto = 0
    directed = 1
    undirected = 2
    as_listed = 3

class Weighting(enum.Enum):
    strengths = 0
    lengths = 1
    none = 2

class Network:
    vertices: int
    edges: int
    self_loops: int
    is_directed: bool
    weighting: Weighting
    offsets: View
    indices: View
    weights: View

def network_from_edges(
    context: Context,
    vertices: int,
    sources: View,
    targets: View,
    weights: View | None,
    direction: Direction,
    weighting: Weighting,
    /,
) -> Network: ...
def network_from_csr(
    context: Context, csr: Csr, weights: View | None, direction: Direction, weighting: Weighting, /
) -> Network: ...
def csr_subgraph(context: Context, csr: Csr, vertices: View, /) -> Csr: ...

class PagerankOptions:
    def __init__(
        self, damping: float, iterations: int, sources: View | None, source_weights: View | None, /
    ) -> None: ...

class BetweennessOptions:
    def __init__(
        self, samples: int, seed: int, sources: View | None, count_pairs: bool, /
    ) -> None: ...

def pagerank(
    context: Context, network: Network, options: PagerankOptions, scores: View, /
) -> int: ...
def betweenness(
    context: Context, network: Network, options: BetweennessOptions, scores: View, /
) -> int: ...
def top_scores(context: Context, scores: View, positions: View, /) -> None: ...
def breadth_first(
    context: Context, network: Network, source: int, hops: View | None, parents: View | None, /
) -> int: ...
def shortest_paths(
    context: Context, network: Network, source: int, distances: View | None, parents: View | None, /
) -> int: ...
def trace_path(
    context: Context, parents: View, source: int, target: int, vertices: View, /
) -> int: ...
def neighborhood(
    context: Context, network: Network, center: int, hops: int, vertices: View, /
) -> int: ...
def strong_components(context: Context, network: Network, /) -> Partition: ...
def cores(context: Context, network: Network, cores: View, /) -> int: ...
def triangles(
    context: Context, network: Network, counts: View | None, clustering: View | None, /
) -> tuple[int, float, float]: ...

class Kind(enum.Enum):
    connectivity = 0
    mutual = 1
    snn = 2
    umap = 3
    similarity = 4
    distance = 5

class Lists:
    rows: int
    cols: int
    offsets: View
    indices: View
    values: View
    shared: View
    hold_similarities: bool
    recall: float

def check_kind(context: Context, kind: Kind, metric: str, /) -> None: ...
def graph_of_lists(context: Context, lists: Lists, kind: Kind, /) -> Csr: ...

class SimilarityOptions:
    first_row: int
    row_count: int
    top: int
    threshold: float
    upper: int
    min_shared: int
    shrink: float
    def __init__(self, context: Context, metric: str, distance: bool, p: float, /) -> None: ...

def similarity_lists(
    context: Context, a: Matrix, b: Matrix | None, options: SimilarityOptions, /
) -> Lists: ...
def similarity_dense(
    context: Context, a: Matrix, b: Matrix | None, options: SimilarityOptions, out: View, /
) -> None: ...
def similarity_tiles(
    context: Context,
    a: Matrix,
    b: Matrix | None,
    options: SimilarityOptions,
    receive: Callable[[int, npt.NDArray[np.float32]], Any],
    /,
) -> None: ...
def similarity_pairs(
    context: Context,
    a: Matrix,
    b: Matrix | None,
    options: SimilarityOptions,
    a_rows: View,
    b_rows: View,
    out: View,
    /,
) -> None: ...
def similarity_edges(
    context: Context, graph: Csr, features: Matrix | None, options: SimilarityOptions, /
) -> Csr: ...

class KnnOptions:
    def __init__(
        self,
        context: Context,
        metric: str,
        p: float,
        feature_weights: View | None,
        include_self: bool,
        recall: float,
        seed: int,
        /,
    ) -> None: ...

class Index: ...

def knn(
    context: Context, rows: Matrix, queries: Matrix | None, k: int, options: KnnOptions, /
) -> Lists: ...
def make_index(context: Context, rows: Matrix, options: KnnOptions, /) -> Index: ...
def search(context: Context, index: Index, queries: Matrix | None, k: int, /) -> Lists: ...
def radius_search(
    context: Context,
    rows: Matrix,
    queries: Matrix | None,
    radius: float,
    k: int,
    options: KnnOptions,
    /,
) -> Lists: ...
def lists_from_distances(
    context: Context, distances: Matrix, k: int, radius: float, self_join: bool, /
) -> Lists: ...
def index_radius_search(
    context: Context, index: Index, queries: Matrix | None, radius: float, k: int, /
) -> Lists: ...

class Vote(enum.Enum):
    uniform = 0
    distance = 1

class Classification:
    labels: View
    classes: View

def classify(context: Context, lists: Lists, labels: View, vote: Vote, /) -> Classification: ...
def copy_probabilities(context: Context, votes: Classification, out: View, /) -> None: ...

class Pca:
    rows: int
    whitens: bool
    total_variance: float
    variances: View
    ratios: View
    means: View
    axes: View
    column_names: list[str]

def load_pca_libraries(context: Context, /) -> None: ...
def fit_pca(context: Context, matrix: Matrix, components: int, whiten: bool, /) -> Pca: ...
def project(context: Context, model: Pca, matrix: Matrix, /) -> Matrix: ...
def read_pca(context: Context, path: bytes, /) -> Pca: ...
def write_pca(context: Context, path: bytes, model: Pca, fitted: Table | None, /) -> None: ...

class LayoutOptions:
    def __init__(self, min_dist: float, spread: float, epochs: int, seed: int, /) -> None: ...

def layout(context: Context, graph: Csr, options: LayoutOptions, positions: View, /) -> None: ...
def place(
    context: Context, positions: View, neighbors: View, distances: View, out: View, /
) -> None: ...

class Droplets(enum.Enum):
    auto = 0
    drop = 1
    keep = 2

class Cells:
    measured: bool
    counts: View
    genes: View
    mito_shares: View
    statuses: View
    kept: View
    matrix: Matrix
    names: Table | None
    empty_below: float

cell_statuses: list[str]

def select_cells(
    context: Context,
    counts: Matrix,
    rows: Table | None,
    columns: Table | None,
    empty_droplets: Droplets,
    min_counts: float,
    max_counts: float,
    min_genes: int,
    max_genes: int,
    max_mito_share: float,
    /,
) -> Cells: ...
def suit_table(
    context: Context,
    table: Table,
    preparation: Preparation | None,
    empty_droplets: Droplets,
    min_counts: float,
    max_counts: float,
    min_genes: int,
    max_genes: int,
    max_mito_share: float,
    /,
) -> tuple[Preparation | None, Droplets]: ...
def check_h5ad_path(context: Context, path: bytes, table: Table, /) -> None: ...
def write_h5ad(
    context: Context,
    path: bytes,
    table: Table,
    cells: Cells,
    pipeline: Pipeline,
    markers: Markers | None,
    /,
) -> None: ...
def write_cells(context: Context, path: bytes, cells: Cells, rows: Table | None, /) -> None: ...

class Pipeline:
    columns: View
    model: Pca | None
    scores: Matrix | None
    neighbors: Lists
    graph: Csr
    communities: Partition
    layout: View
    seconds: dict[str, float]
    preparation: Preparation

def run_pipeline(
    context: Context,
    matrix: Matrix,
    preparation: Preparation | None,
    variable_columns: int,
    components: int | None,
    whiten: bool,
    search_rows: bool,
    neighbors: int | None,
    knn: KnnOptions,
    kind: Kind,
    leiden: CommunityOptions,
    layout_dimensions: int,
    layout: LayoutOptions,
    /,
) -> Pipeline: ...

class Expect(enum.Enum):
    any = 0
    graph = 1
    features = 2

class Role(enum.Enum):
    unused = 0
    source = 1
    target = 2
    weight = 3
    feature = 4
    id = 5
    label = 6

class Table:
    roles: list[Role]
    format: str
    cols: int
    is_dense: bool
    is_graph: bool
    has_ids: bool
    first_id: str
    direction: Direction
    merge_rule: Merge
    attribute_count: int
    names_columns: bool
    holds_distances: bool
    row_indices: View
    col_indices: View
    values: View
    imaginary: View
    labels: View
    ids: list[str]
    names: list[str]
    column_ids: list[str]
    column_symbols: list[str]
    classes: list[str]
    warnings: list[str]

def read_table(
    context: Context,
    path: bytes,
    expect: Expect,
    header: bool | None,
    comments: bool | None,
    transpose: bool,
    prefer_lengths: bool,
    choices: dict[str, bytes],
    /,
) -> Table: ...
def is_tenx_matrix(path: bytes, /) -> bool: ...
def row_names(context: Context, table: Table, /) -> Table: ...
def column_names(context: Context, table: Table, /) -> Table: ...
def table_to_graph(context: Context, table: Table, merge: Merge, /) -> Csr: ...
def table_to_csr(context: Context, table: Table, /) -> Csr: ...
def table_to_network(
    context: Context, table: Table, direction: Direction, weighting: Weighting, /
) -> Network: ...
def table_subgraph(
    context: Context, table: Table, vertices: View, direction: Direction, /
) -> Table: ...
def find_rows(context: Context, sought: Table, within: Table, rows: View, /) -> None: ...
def read_labels(
    context: Context,
    path: bytes,
    rows: Table,
    label_column: bytes | None,
    id_column: bytes | None,
    strict: bool,
    new_rows_alone: bool,
    /,
) -> Table: ...
def write_matrix(
    context: Context,
    path: bytes,
    matrix: Matrix,
    format: _Text,
    rows: Table | None,
    cols: Table | None,
    labels: Table | None,
    distances: bool,
    /,
) -> str: ...
def write_table(context: Context, path: bytes, table: Table, /) -> str: ...
def read_attributes(
    context: Context, table: Table, path: bytes, id_column: bytes | None, name_column: bytes | None
) -> Table: ...
def set_attributes(
    context: Context,
    table: Table,
    columns: list[tuple[bytes, bytes, View | None]],
    rows: int,
    id_column: bytes | None,
    name_column: bytes | None,
) -> Table: ...
def attributes_of(table: Table) -> dict[str, list[str | int | float | None]]: ...
def attribute_labels(
    context: Context, table: Table, column: bytes, missing: bytes | None
) -> Table: ...
def write_graphml(
    context: Context,
    path: bytes,
    table: Table,
    direction: Direction,
    columns: list[View],
    names: bytes,
    positions: View | None,
) -> str: ...
def read_vertices(
    context: Context, path: bytes, table: Table, id_column: bytes | None, weights: bytes | None, /
) -> Table: ...
def write_results(
    context: Context,
    path: bytes,
    columns: list[View],
    names: bytes,
    format: _Text,
    ids: Table | None,
    rows: View | None,
    vertex_column: int,
    /,
) -> None: ...
def write_labels(
    context: Context,
    path: bytes,
    labels: View,
    format: _Text,
    rows: Table | None,
    classes: Table | None,
    /,
) -> None: ...
def write_picture(
    context: Context,
    path: bytes,
    graph: Csr | None,
    positions: View,
    labels: View | None,
    classes: Table | None,
    rows: Table | None,
    /,
) -> None: ...
def write_report(
    context: Context,
    path: bytes,
    method: str,
    graph: Csr,
    communities: Partition,
    rows: Table | None,
    cols: Table | None,
    features: Matrix | None,
    pipeline: Pipeline | None,
    positions: View | None,
    cells: Cells | None,
    markers: Markers | None,
    /,
) -> None: ...
def check_text_path(context: Context, path: bytes, /) -> None: ...

class Outputs:
    def __init__(self, context: Context, /) -> None: ...
    def discard(self) -> None: ...

def set_outputs(context: Context, outputs: Outputs | None, /) -> None: ...
def commit_outputs(context: Context, outputs: Outputs, /) -> None: ...
def create_table(
    context: Context,
    title: bytes,
    rows: int,
    cols: int,
    row_indices: View,
    col_indices: View,
    values: View | None,
    row_ids: bytes | None,
    col_ids: bytes | None,
    direction: Direction,
    symmetric: bool,
    distances: bool,
    lost_lengths: bool,
    counts_repeats: bool,
    labels: View | None,
    classes: bytes | None,
    /,
) -> Table: ...
def create_columns(
    context: Context, title: bytes, names: bytes | None, symbols: bytes | None, count: int, /
) -> Table: ...
def select_columns(context: Context, table: Table, /) -> Table: ...
def match_columns(
    context: Context, like: Table, table: Table, places: View, /
) -> tuple[int, str]: ...
def find_places(context: Context, table: Table, /) -> tuple[int, int]: ...
def symbol_rank(name: bytes, /) -> int: ...
def type_is_gene(type: bytes, /) -> bool: ...
def describe_table(context: Context, table: Table, /) -> tuple[Any, ...]: ...
def clean_table(
    context: Context,
    table: Table,
    transpose: bool,
    drop_values: bool,
    drop_loops: bool,
    merge: Merge | None,
    largest_component: bool,
    /,
) -> Table: ...
def generate_rmat(context: Context, scale: int, edge_factor: int, seed: int, /) -> Table: ...
def generate_planted(
    context: Context, vertices: int, communities: int, degree: float, mixing: float, seed: int, /
) -> Table: ...
def generate_points(
    context: Context, rows: int, cols: int, clusters: int, spread: float, seed: int, /
) -> Table: ...
def validate_modularity(
    context: Context, graph: Csr, labels: View, resolution: float, modularity: float, /
) -> _Validation: ...
def validate_cpm(
    context: Context, graph: Csr, labels: View, resolution: float, cpm: float, /
) -> _Validation: ...
def validate_communities(
    context: Context, graph: Csr, labels: View, count: int, resolution: float, quality: float, /
) -> _Validation: ...
def validate_cpm_communities(
    context: Context, graph: Csr, labels: View, count: int, resolution: float, quality: float, /
) -> _Validation: ...
def validate_components(
    context: Context, graph: Csr, labels: View, count: int, /
) -> _Validation: ...
def validate_contraction(
    context: Context,
    graph: Csr,
    labels: View,
    groups: int,
    offsets: View,
    indices: View,
    values: View,
    /,
) -> _Validation: ...
def validate_symmetrize(
    context: Context, csr: Csr, merge: Merge, offsets: View, indices: View, values: View, /
) -> _Validation: ...
def validate_pagerank(
    context: Context, network: Network, options: PagerankOptions, scores: View, /
) -> _Validation: ...
def validate_betweenness(
    context: Context, network: Network, options: BetweennessOptions, scores: View, /
) -> _Validation: ...
def validate_breadth_first(
    context: Context, network: Network, source: int, hops: View, parents: View, /
) -> _Validation: ...
def validate_shortest_paths(
    context: Context, network: Network, source: int, distances: View, parents: View, /
) -> _Validation: ...
def validate_strong_components(
    context: Context, network: Network, labels: View, count: int, /
) -> _Validation: ...
def validate_cores(context: Context, network: Network, cores: View, /) -> _Validation: ...
def validate_triangles(
    context: Context,
    network: Network,
    counts: View,
    clustering: View,
    triangles: int,
    transitivity: float,
    mean_clustering: float,
    /,
) -> _Validation: ...
def validate_subgraph(
    context: Context, graph: Csr, vertices: View, offsets: View, indices: View, values: View, /
) -> _Validation: ...
def validate_pca(
    context: Context, matrix: Matrix, means: View, axes: View, variances: View, /
) -> _Validation: ...
def validate_pca_scores(
    context: Context,
    matrix: Matrix,
    means: View,
    axes: View,
    variances: View | None,
    scores: View,
    /,
) -> _Validation: ...
def validate_knn(
    context: Context,
    rows: Matrix,
    queries: Matrix | None,
    k: int,
    options: KnnOptions,
    offsets: View,
    indices: View,
    values: View,
    sample: int,
    seed: int,
    /,
) -> _Validation: ...
def validate_radius_search(
    context: Context,
    rows: Matrix,
    queries: Matrix | None,
    radius: float,
    k: int,
    options: KnnOptions,
    offsets: View,
    indices: View,
    values: View,
    sample: int,
    seed: int,
    /,
) -> _Validation: ...
def validate_similarity_lists(
    context: Context,
    a: Matrix,
    b: Matrix | None,
    options: SimilarityOptions,
    offsets: View,
    indices: View,
    values: View,
    sample: int,
    seed: int,
    /,
) -> _Validation: ...
def validate_similarity_dense(
    context: Context,
    a: Matrix,
    b: Matrix | None,
    options: SimilarityOptions,
    first_row: int,
    tile: View,
    sample: int,
    seed: int,
    /,
) -> _Validation: ...
def validate_similarity_pairs(
    context: Context,
    a: Matrix,
    b: Matrix | None,
    options: SimilarityOptions,
    a_rows: View,
    b_rows: View,
    values: View,
    sample: int,
    seed: int,
    /,
) -> _Validation: ...
def validate_similarity_edges(
    context: Context,
    graph: Csr,
    features: Matrix | None,
    options: SimilarityOptions,
    offsets: View,
    indices: View,
    values: View,
    sample: int,
    seed: int,
    /,
) -> _Validation: ...
