import io
import os
import pickle
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from implementations import npy, table

from pe_core import sinusoidal
from pe_core.check import diagnose, read

pytestmark = pytest.mark.filterwarnings("error")

TABLES = Path(__file__).parents[2] / "data" / "tables"
RIGHT = table(5, 6)


def parsed(data, **options):
    return read(io.BytesIO(data.encode() if isinstance(data, str) else data), **options)


def lines(rows=RIGHT, start="", between=","):
    return "".join(
        start.format(n) + between.join(map(str, row)) + "\n" for n, row in enumerate(rows.tolist())
    )


def npz(save=np.savez, **arrays):
    file = io.BytesIO()
    save(file, **arrays)
    return file.getvalue()


def semicolons(text):
    return text.replace(",", ";").replace(".", ",")


def claiming(shape, descr="<f4"):
    file = io.BytesIO()
    header = {"descr": descr, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue() + bytes(16)


RESAVINGS = {
    "Windows line ends": lambda t: t.replace("\n", "\r\n"),
    "old Mac line ends": lambda t: t.replace("\n", "\r"),
    "byte-order mark": lambda t: "\ufeff" + t,
    "semicolons and decimal commas": semicolons,
    "tabs and decimal commas": lambda t: semicolons(t).replace(";", "\t"),
    "spaces and decimal commas": lambda t: semicolons(t).replace(";", " "),
    "quoted decimal commas": lambda t: re.sub(r"[^,\n]+", r'"\g<0>"', t).replace(".", ","),
    "a space after each comma": lambda t: t.replace(",", ", "),
    "a title": lambda t: "Homework 3 [final], d_model = 8...\n\n" + t,
    "a title in Windows-1252": lambda t: ("Übung 3;;;\n" + semicolons(t)).encode("cp1252"),
    "blank rows": lambda t: "\n" + t.replace("\n", "\n,,,\n\n"),
    "empty margins": lambda t: "," + t.replace("\n", ",,\n,"),
    "a note below": lambda t: t + "\nExported from Colab\n",
    "whole numbers without a point": lambda t: re.sub(r"\.0+\b", "", t),
    "real minus signs": lambda t: t.replace("-", "−"),
    "a Markdown fence": lambda t: f"```csv\n{t}```",
    "all of Excel's habits": lambda t: "\ufeffPE;;\r\n;;\r\n" + semicolons(t).replace("\n", "\r\n"),
}


@pytest.mark.parametrize("resaving", RESAVINGS)
@pytest.mark.parametrize(
    "path",
    [*TABLES.glob("pandas*.csv"), TABLES / "mistake_degrees.csv"],
    ids=lambda path: path.stem,
)
def test_resaved_samples_give_the_same_numbers(path, resaving):
    text = path.read_text(encoding="utf-8")
    np.testing.assert_array_equal(parsed(RESAVINGS[resaving](text)), parsed(text))


@pytest.mark.parametrize(
    "data",
    [
        str(RIGHT.tolist()),
        f"pe = {RIGHT[None].tolist()}",
        str([list(row) for row in RIGHT]),
        str(list(RIGHT)),
        repr(RIGHT[:, None]),
        "\n".join(map(str, RIGHT)),
        f"torch.Size([5, 6])\n{RIGHT}",
        f"tf.Tensor(\n{RIGHT}, shape=(5, 6), dtype=float32)",
        "# a b c d e f\n" + lines(between=" "),
        "pos,sin0,cos0,sin1,cos1,sin2,cos2\n" + lines(start="{},"),
        '"","V1","V2","V3","V4","V5","V6"\n' + lines(start='"{}",'),
        "   0  1  2  3  4  5\n" + lines(start="{}  ", between="  "),
        ",0.0,1.0,2.0,3.0,4.0,5.0\n" + lines(start="{}.0,"),
        "|a|b|c|d|e|f|\n|---|---|---|---|---|---|\n" + lines(start="| ", between=" | "),
        lines(start="pos {},"),
        "Position,a,b,c,d,e,f\n" + lines(start="{}0,"),
        "position,a,b,c,d,e,f\n-,-,-,-,-,-,-\n" + lines(start="{}0,"),
        "token,position_id,a,b,c,d,e,f\n" + lines(start="7{0}7,{0}5,"),
        ",word,timestep,a,b,c,d,e,f\n" + lines(start="{0},the,9{0},"),
        "a,b,c,d,e,f,pos\n" + lines().replace("\n", ",5\n"),
        "# position a b c d e f\n" + lines(start="{}0 ", between=" "),
        pd.DataFrame(RIGHT, index=pd.Index([9, 7, 5, 3, 0], name="position")).to_csv(),
        pd.DataFrame(RIGHT, index=pd.Index([9, 7, 5, 3, 0], name="position")).to_string(
            float_format="%.9f"
        ),
        lines(start="{},"),
        ",Unnamed: 0,0,1,2,3,4,5\n" + lines(start="{0},{0},"),
        f">>> pe = table(5,\n...     6)\n>>> pe[:5, :6]\n{RIGHT!r}\n>>> ",
        f"In [12]: for i in [0, 1]:\n    ...:     pass\n\nIn [13]: pe\nOut[13]:\n{RIGHT!r}",
        f"Out[3]: {RIGHT!r}",
        f"$ python pe.py\nfloat32[5,6]\n{RIGHT}",
        pd.DataFrame(RIGHT).to_string(float_format="%.9f", show_dimensions=True),
        pd.DataFrame(RIGHT).to_string(float_format="%.9f", line_width=40, show_dimensions=True),
        "In [1]: df\nOut[1]:\n"
        + pd.DataFrame(RIGHT).add_prefix("d").to_string(float_format="%.9f", line_width=60),
        npy(RIGHT[None, :, None]),
        npy(RIGHT.astype(">f4")),
        npy(RIGHT.astype(np.longdouble)),
        npy(np.asfortranarray(RIGHT)),
    ],
    ids=lambda data: ascii(data[:20]),
)
def test_what_people_have(data):
    np.testing.assert_allclose(parsed(data).astype(float), RIGHT, atol=1e-7)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("0,1\n0.84,0.54", [[0, 1], [0.84, 0.54]]),
        ("0,1\n0.0,1.0\n0.84,0.54", [[0, 1], [0.84, 0.54]]),
        (",0,1\n0,0.0,1.0", [[0, 1]]),
        ("0 0 0\n1 1 1\n2 2 2", [[0, 0, 0], [1, 1, 1], [2, 2, 2]]),
        ("0\n1\n2", [[0], [1], [2]]),
        ("[0. 1. 0. 1.]", [[0, 1, 0, 1]]),
    ],
)
def test_numbers_that_look_like_labels(text, rows):
    assert parsed(text).tolist() == rows


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.sampled_from([1, 2, 3, 50, 300]),
    st.sampled_from([2, 4, 8, 64, 1024]),
    st.floats(0.31, 7).map(lambda power: round(10**power)),
    st.sampled_from(["interleaved", "sin-then-cos"]),
)
def test_the_apps_exports_are_read_back(n_pos, d_model, base, layout):
    exported = sinusoidal.encode(np.arange(n_pos), d_model, base=base, layout=layout)
    file = io.BytesIO()
    np.savetxt(file, exported, delimiter=",")
    np.testing.assert_array_equal(parsed(file.getvalue()), exported)
    np.testing.assert_array_equal(parsed(npy(exported)), exported)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "no table"),
        (" \n\n", "no table"),
        ("[[]]", "no table"),
        ("pe = torch.zeros(10, 8)", "not a number.*code is never run"),
        (repr(np.zeros((99, 99))), "shortened with '...'.*tolist"),
        ("0 1 ... 7\n0 0.0 1.0 ... 1.0\n1 0.8 0.5 ... 1.0", "shortened"),
        ("0.0,1.0\n...\n0.8,0.5", "shortened"),
        ("[[0, 1], [0.8]]", "ragged. Row 1"),
        ("0.0,1.0,0.0,1.0\n\n0.8,0.5,0.1", "ragged. Line 3"),
        ("0.0,1.0,0.0\n0.8,0.5,0.1,1.0", "ragged. Line 2"),
        ("0.0,1.0,0.0\n0.8,,0.1", "Line 2 has an empty cell"),
        ("0,1,2,3\n0.0,1.0,0.0,\n0.8,0.5,0.1,", "header and no values"),
        (lines().replace("0.0", "O.0", 1), "Line 1 holds “O.0”"),
        (lines() + "#NUM!," * 6, "Line 6 holds “#NUM!”"),
        ("0.0,NA,0.0\n0.8,NA,0.1\n0.9,NA,0.2", "holds “NA”"),
        ("[[0, 1], [nan, 1]]", "Row 1, column 0 .* NaN"),
        ("0,1\n0.8,1e999", "Row 1, column 1 .* infinite"),
        (str(RIGHT)[:-30], "brackets do not match"),
        (f"{RIGHT}\n{RIGHT[:2]}", "different shapes"),
        ("a,b,c,d\n0.0,1.0,0.0,\n0.8,0.5,0.1,", "header and no values"),
        (",0,1,2,3\n0,0.0,1.0,0.0,\n1,0.8,0.5,0.1,\n2,0.9,-0.4,0.2,", "3 values and then an empty"),
        ("0.0,1.0,0.0,\n0.8,0.5,0.1,", "3 values and then an empty cell"),
        (npz(a=RIGHT, b=RIGHT, c=RIGHT), "3 arrays here .“a”, “b”, “c”"),
        (npz(pe=RIGHT)[:-40], "cut short"),
        (npz(pe=np.array([None, None])), "holds object"),
        ((TABLES / "torch_bf16.safetensors").read_bytes()[:-2], "cut short"),
        (npy(np.zeros((0, 8))), "empty"),
        (npy(RIGHT)[:-1], "cut short"),
        (npy(RIGHT)[:20], "cut short"),
        (claiming((10**6, 10**6)), "over the limit of 200 MB"),
        (claiming((-2, -2)), "damaged"),
        (pickle.dumps(RIGHT), "format is not read.*np.save"),
        pytest.param("0\n" * 500_001, "limited to 500,000 rows", marks=pytest.mark.slow),
        ("0.5," * 800_000, "limited to"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(ValueError, match=message):
        parsed(data)


def test_nothing_is_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    with pytest.raises(ValueError, match="holds object"):
        parsed(npy(np.array([Trap(), Trap()])))
    assert not (tmp_path / "sprung").exists()


def test_a_file_past_the_limit_is_not_read():
    file = io.BytesIO(bytes(2**20 + 1))
    file.read = None
    with pytest.raises(ValueError, match="limit of 1 MB"):
        read(file, max_megabytes=1)


def test_an_archive_is_not_unpacked_past_the_limit():
    with pytest.raises(ValueError, match="limit of 1 MB"):
        parsed(npz(np.savez_compressed, pe=np.zeros((600, 512))), max_megabytes=1)


def test_a_stream_is_read_no_further_than_the_limit():
    stream = io.BytesIO(b"0,1\n" * 2**20)
    stream.seekable = lambda: False
    with pytest.raises(ValueError, match="limit of 1 MB"):
        read(stream, max_megabytes=1)
    assert stream.tell() == 2**20 + 1


@pytest.mark.parametrize("value", [None, 3, "text", [[0, 1], [2]], [["a", "b"]], [[np.nan, 1]]])
def test_the_function_refuses_what_is_not_a_table(value):
    with pytest.raises(ValueError, match=r"table|NaN"):
        diagnose(value)


def test_extreme_values_get_a_verdict():
    rng = np.random.default_rng(0)
    for _ in range(15):
        extreme = rng.choice([0, 0, 1, -1, 1e308, -1e308, 1e-320], size=rng.integers(2, 6, 2))
        assert diagnose(extreme).n_pos in extreme.shape


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252", "cp1251", "cp850"])
def test_text_in_the_encodings_of_windows(encoding):
    title = "Таблица позиций\n" if encoding == "cp1251" else "Table générée à la main\n"
    np.testing.assert_array_equal(parsed((title + lines()).encode(encoding)), RIGHT)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_archive_gives_its_table_or_its_two_caches(save):
    assert parsed(npz(save, pe=RIGHT)).tolist() == RIGHT.tolist()
    caches = npz(save, sin_cached=RIGHT, inv_freq=RIGHT[0], cos_cached=-RIGHT)
    assert parsed(caches).tolist() == (-RIGHT + 1j * RIGHT).tolist()


@pytest.mark.parametrize(
    "array",
    [
        np.stack([RIGHT, -RIGHT]),
        np.stack([RIGHT, -RIGHT], axis=1),
        np.exp(1j * RIGHT),
        1e-9j + RIGHT,
    ],
)
@pytest.mark.parametrize("printer", [repr, str, lambda array: str(array.tolist())])
def test_printouts_keep_their_axes_and_complex_numbers(array, printer):
    np.testing.assert_allclose(parsed(printer(array)), array, atol=1e-7)


def test_a_first_column_that_counts_is_kept_where_it_is_data():
    angles = np.outer(np.arange(5), [1, 0.1, 0.01, 0.001])
    assert parsed(lines(angles)).tolist() == angles.tolist()
    assert parsed(lines(angles, start="{},")).tolist() == angles.tolist()
