"""Writes a few small files of each format to FOLDER/PARSER/, for the fuzzers to start from."""

import bz2
import gzip
import io
import lzma
import struct
import sys
import tarfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import scipy.sparse

BANNER = b"%%MatrixMarket matrix "
MATRIX = BANNER + b"coordinate real general\n% note\n3 3 3\n1 2 .5\n2 3 -1.5D+02\n1 2 +2\n"
METADATA = b"".join(
    b"% libgraph: " + line + b"\n"
    for line in (b"values distances", b"sides one", b"row_numbers 7 1", b"column_ids a%20\\ b 7",
                 b"column_symbols % x", b"labels y")
)  # fmt: skip
DENSE = np.array([[1, 0, 2], [0, -3, 0], [4, 0, 5]])


def written(write: Callable[[io.BytesIO], object]) -> bytes:
    stream = io.BytesIO()
    write(stream)
    return stream.getvalue()


def npy(array: np.ndarray) -> bytes:
    return written(lambda stream: np.save(stream, array))


def npz(layout: str, compressed: bool) -> bytes:
    matrix = scipy.sparse.coo_array(DENSE).asformat(layout)
    return written(lambda stream: scipy.sparse.save_npz(stream, matrix, compressed))


def tar(members: dict[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
        end = archive.offset + 2 * tarfile.BLOCKSIZE
    return stream.getvalue()[:end]


def zipped(name: str, data: bytes) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(name, data)
    return stream.getvalue()


def hdf5(elements: dict[str, Any], attributes: dict[str, dict[str, Any]]) -> bytes:
    """Its format is the oldest, which has no checksums to stop a mutation."""
    stream = io.BytesIO()
    with h5py.File(stream, "w") as file:
        for name, values in elements.items():
            packs = name.endswith(("data", "dense"))
            file.create_dataset(
                name, data=values, shuffle=packs, compression="gzip" if packs else None
            )
        for name, given in attributes.items():
            file[name].attrs.update(given)
    return stream.getvalue()


def csr_parts(group: str) -> dict[str, Any]:
    matrix = scipy.sparse.csr_array(abs(DENSE))
    return {f"{group}/{part}": getattr(matrix, part) for part in ("data", "indices", "indptr")}


def encoded(kind: str, version: str, **more: object) -> dict[str, Any]:
    return {"encoding-type": kind, "encoding-version": version, **more}


def frame(*columns: str) -> dict[str, Any]:
    return encoded("dataframe", "0.2.0", _index="i") | {"column-order": columns}


NAMES = np.array([b"a", b"b", b"a"])
CSR = encoded("csr_matrix", "0.1.0", shape=[3, 3])
HDF5 = [
    hdf5(
        csr_parts("X")
        | {"obs/i": NAMES, "obs/c/codes": [0, -1, 1], "obs/c/categories": ["x", "y"]}
        | {"obs/n/values": [1, 2, 3], "obs/n/mask": [False, True, False]}
        | {"var/i": NAMES, "var/symbol": NAMES, "layers/dense": DENSE},
        {
            "X": CSR,
            "obs": frame("c", "n"),
            "obs/c": encoded("categorical", "0.2.0"),
            "obs/n": encoded("nullable-integer", "0.1.0"),
            "var": frame("symbol"),
        },
    ),
    hdf5(
        csr_parts("obsp/distances")
        | {"X": DENSE / 2, "raw/X": DENSE, "raw/var/i": NAMES, "var/i": NAMES}
        | {"obs/i": NAMES, "obs/c": [0, 1, 1], "obs/__categories/c": [0.5, 2]},
        {"obs": frame("c") | {"encoding-version": "0.1.0"}, "obsp/distances": CSR}
        | {"var": frame(), "raw/var": frame()},
    ),
    hdf5(
        csr_parts("matrix")
        | {"matrix/shape": [3, 3], "matrix/barcodes": NAMES}
        | {f"matrix/features/{it}": NAMES for it in ("id", "name")}
        | {"matrix/features/feature_type": ["", "Peaks", ""]}
        | {"matrix/features/genome": ["hg19", "", "mm10"]},
        {},
    ),
    hdf5(
        csr_parts("hg19")
        | {"hg19/shape": [3, 3]}
        | {f"hg19/{it}": NAMES for it in ("barcodes", "genes", "gene_names")},
        {},
    ),
]

SEEDS = {
    "counts": [b"a\t1\t2\nb\t3\t4\nc\t5\t6\n", b'a\tA\tPeaks\nb\n"c"\t\tGene Expression\r\n'],
    "hdf5": HDF5,
    "adjlist": [
        b"#x\n# GMT y\n#\n1 2 3 # z\n2\n3\n",
        b'a: "b,c", d\nd:\n',
        b"a b 2\nc {'weight': 0.5, 'k': ('x', \"y\")}\nd {}\nc 0\n",
    ],
    "attributes": [
        b'Title\nid,name,age,x\n1,"a ""b""\nc",7,0.5\n2,=d,NA,1e3\na,\xc3\xa9\n',
        b"node;share;share\r\na;1,5;\r\n1.0;-;x\r\n9;2;y\r\n",
        b"# id label\n1 x\n2 y\n1 x\n",
        b'"u"\t"v"\n"1"\t1\ta\n"2"\t2\t1\n',
    ],
    "dimacs": [
        b"c note\np sp 3 2\na 1 2 7\na 2 1 0.5\n",
        b"p max 2 1\nn 1 s\nn 2 t\na 1 2 7\n",
        b"p edge 3 2\nn 3 9\ne 1 2\ne 2 1\n",
    ],
    "edges": [
        b"# FromNodeId\tToNodeId\n1\t2\n2\t30\n30\t1\n",
        b"% bip posweighted\n1 1 2 1234567890\n1 2 0.5 1234567891\n",
        b'Title\n\nSource,Target,Type,Weight\n"a ""b""",\'=c,Directed,1e3\nd,d,Directed,2\n',
        b"\xef\xbb\xbf;id_1;id_2;value\r\n0;99999999999999999999;-2;0,5\r\n",
        b"a b {'weight': 4}\nb c {}\n",
    ],
    "fvecs": [struct.pack("<i2fi2f", 2, 1, -2, 2, 0, 0.5)],
    "gml": [
        b'Creator "x"\ngraph [ directed 1 node [ id 7 label "a&#233;&uuml;" p 1 p 2 x 0.5 ]\n'
        b'node [ id 2 label "b" name "c\nd" graphics [ w 1 ] ] # note\n'
        b"edge [ source 7 target 2 value 2 directed 0 ] edge [ source 2 target 2 length 3 ] ]",
    ],
    "graphml": [
        b'<graphml><key id="k" attr.name="weight" attr.type="double"><default>2</default></key>'
        b'<key id="b" for="node" attr.type="boolean"/><graph edgedefault="undirected">'
        b'<node id="a"><data key="b">1</data><data key="g"><y:S><y:NodeLabel>x</y:NodeLabel></y:S>'
        b'</data><graph><node id="c"/></graph></node><edge source="a" target="b"/>'
        b'<edge source="c" target="a" directed="true"><data key="k">0.5</data></edge>'
        b"</graph></graphml>",
    ],
    "ids": [b'x\n"y\t""z"\n7\n', b"0\tname\n1\tname\n2\tname\n"],
    "labels": [
        b"vertex,community\n1,x\na,y\n2,x\n9,z\n",
        b"label\n5\n-4\n5\n",
        npy(np.array([1.0, 2.5, 1.0])),
        npy(np.array(["x", "\xe9", "x"])),
    ],
    "metis": [
        b"% note\n4 2\n2\n1 3\n2\n\n",
        b"3 2 111 2\n1 1 1 2 5\n1 1 1 1 5 3 7\n1 1 1 2 7\n",
        b"2 3 100\n1 2\n1\n",
    ],
    "model": [
        written(
            lambda stream: np.savez(
                stream,
                components=[[0.6, 0.8]],
                mean=[1, 2],
                explained_variance=[3.0],
                total_variance=4.0,
                rows=5,
                whiten=True,
            )
        )
    ],
    "mtx": [
        MATRIX,
        BANNER + b"coordinate pattern symmetric\n3 3 3\n2 1\n3 3\n2 3\n",
        BANNER + b"coordinate integer skew-symmetric\n2 2 1\n2 1 -9223372036854775808\n",
        BANNER + b"coordinate complex hermitian\n2 2 2\n1 1 1 0\n2 1 0.25 -3e-2\n",
        BANNER + b"array complex hermitian\n2 2\n1 0\n2 3\n4 0\n",
        BANNER + b"array integer general\n1 2\n7\n8\n",
        BANNER + b"coordinate real general\n" + METADATA + b"1 2 1\n1 2 .5\n",
    ],
    "npy": [
        *(npy(DENSE.astype(kind)) for kind in ("?", "u1", ">i2", "u8", "f2", "f4", "c16")),
        npy(np.asfortranarray(DENSE[:2])),
        npy(np.ones((2, 1, 2))),
    ],
    "npz": [
        *(npz(layout, False) for layout in ("csr", "csc", "coo")),
        npz("csr", True),
        written(lambda stream: np.savez(stream, x=DENSE, y=DENSE[0])),
    ],
    "pajek": [
        b'*Network n\n*Vertices 2\n1 "a &#34;" 0.1 0.2 box ic Red [1-2]\n2 b\n*Arcs\n1 2 3 c Blue\n'
        b"*Edgeslist\n1 2 1\n*Partition p.clu\n*Vertices 2\n1\n2\n",
        b"*Vertices 3 1\n*Matrix\n0 2\n*Edges 1\n1 2\n",
    ],
    "records": [
        b'Title\nid,name\n1,"a ""b""\nc"\n2,=a b\n3,\n4,\xc4\xb0\xce\xa3.\n',
        b"name;sku\r\n#1 Ann;x\r\n# note\r\nAnne;y\r\n;\r\n",
        b'name\nAnn, Bo\n""\nAnn Bo\n',
    ],
    "svmlight": [b"+1 qid:3 1:0.5 3:2 # note\n-1\n1,2 2:1e3 2:1\n", b"0:1 1:2\n1:3\n"],
    "table": [
        b'Title\nid,u,v,label\na,0.5,2,x\n"b,c",-3,TRUE,y\n',
        b";a;b\r\na;0,5;1\r\nb;1;0\r\n",
        b"# u v\n1 2\n3 4e2\n",
        b'"u"\t"v"\n"1"\t1\t2\n"2"\t3\t4\n',
    ],
    "vertices": [
        b"1\na\n",
        b'Title\n,vertex,weight\n0,"a",0.5\n1,2,3\n',
        b"a;1,5\n2;2\n",
        b"1 2 a\n",
    ],
    "word2vec": [
        b"3 2\na 0.5 1\n. . 2 3 \na 4 5\n",
        b"the 0.5 1\n, 2 3\n",
        b"3 1\n" + struct.pack("<2sf3sf2sf", b"a ", 1, b"\nb ", -2, b"a ", 0.5),
    ],
}
SEEDS["any"] = [
    *(seed for parser in ("edges", "table", "svmlight") for seed in SEEDS[parser]),
    *(SEEDS[parser][0] for parser in ("adjlist", "dimacs", "gml", "graphml", "pajek", "word2vec")),
    *(compress(MATRIX) for compress in (gzip.compress, bz2.compress, lzma.compress)),
    b"\x28\xb5\x2f\xfd\x20\x04\x21\x00\x001 2\n",  # zstd, with one raw block
    tar({"g/README": b"x", "g/g.mtx": MATRIX}),
    tar({"x/barcodes.tsv": b"a\nb\nc\n", "x/genes.tsv": b"d\ne\nf\n", "x/matrix.mtx": MATRIX}),
    zipped("g.txt", b"1 2\n"),
]

if __name__ == "__main__":
    for parser, seeds in SEEDS.items():
        folder = Path(sys.argv[1]) / parser
        folder.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (folder / f"seed-{number}").write_bytes(seed)
