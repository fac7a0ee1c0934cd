"""Methods that a run cannot reach are counted or named: missing references, and subfolders."""

import shutil

import pytest

from csharp import build_library
from harness import TINY

X64 = ("--target", "linux-x64", "--all-rows")
GATE = ("--fail-if-worse", "bytes")

UNITS = """
public class Unit { public virtual int Scale() => 1; }
#if !OLD
public struct Amount { public long Whole, Part; }
#endif
"""
METRIC = "public class Metre : Unit { }"
RECIPES = """
namespace Kitchen;

public static class Recipes
{
    public static int Alone(int n) => n + 1;
    public static T Generic<T>(T value) => value;
    public static int InBody() => new Unit().Scale();
    public static long Add(int n) => n;
    public static long Add(Amount amount) => amount.Whole + amount.Part;

    public abstract class Cup<T> : Unit
    {
        public override int Scale() => 240;
        public abstract int HasNoBody();
    }
}
"""
RECIPES_WITH_A_BODY = 7


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder for each assembly, so that a test chooses which are references."""
    folder = tmp_path_factory.mktemp("libraries")
    units = build_library(folder / "units/Units.dll", UNITS)
    build_library(folder / "old-units/Units.dll", UNITS, define="OLD")
    build_library(folder / "recipes/Recipes.dll", RECIPES, units)
    metric = build_library(folder / "metric/Metric.dll", METRIC, units)
    build_library(folder / "ruler/Ruler.dll",
                  "public class Ruler : Metre { public static int Marks() => 30; }", units, metric)
    return folder


def warnings(out):
    found = out.json["notices"]["warnings"]
    assert all(warning in out.process.stdout for warning in found)
    return "\n".join(found)


def test_methods_that_need_a_missing_assembly_are_missed(jitfarm, built):
    whole = jitfarm.diff(*X64, *GATE, "--reference", built / "units", built / "recipes")
    assert "needs" not in warnings(whole) and not whole.rows(status="missed")

    out = jitfarm.diff(*X64, *GATE, built / "recipes", status=1)
    assert "Recipes.dll in recipes needs Units.dll" in warnings(out)
    assert "Units.dll" in out.markdown and "no diffs" not in out.process.stdout
    assert len(out.rows()) == len(whole.rows()) == RECIPES_WITH_A_BODY
    assert len(out.rows(status="same")) == 3
    assert all("Units" in row["note_diff"] for row in out.rows(status="missed"))

    # A method that was left out has the context that it has when it is compiled.
    [left_out] = out.rows(method="Kitchen.Recipes.Add")
    assert "Add(Amount)" in whole.rows(context=left_out["context"])[0]["method"]


def test_a_type_that_a_reference_lacks_is_named(jitfarm, built):
    out = jitfarm.diff(*X64, "--reference", built / "old-units", built / "recipes")
    assert "needs the type Amount of Units.dll" in warnings(out)
    assert [row["method"] for row in out.rows(status="missed")] == ["Kitchen.Recipes.Add"]
    assert len(out.rows()) == RECIPES_WITH_A_BODY


def test_what_a_reference_needs_is_needed_too(jitfarm, built):
    out = jitfarm.diff(*X64, "--reference", built / "metric", built / "ruler")
    assert "Ruler.dll in ruler needs Units.dll" in warnings(out)
    assert {row["method"] for row in out.rows(status="missed")} == {"Ruler.Marks", "Ruler..ctor"}


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
@pytest.mark.parametrize("collection, user", [("recipes", "Recipes.dll"), ("ruler", "Metric.dll")])
def test_a_reference_that_is_cut_short_is_refused(jitfarm, built, kept, collection, user):
    image = (built / "units/Units.dll").read_bytes()
    cut = jitfarm.folder / "references/Units.dll"
    shutil.copytree(built / "metric", cut.parent)
    cut.write_bytes(image[: int(len(image) * kept)])

    out = jitfarm.diff(*X64, "--reference", cut.parent, built / collection, status=2)
    assert f"{user} needs {cut}, but it is damaged or cut short" in out.process.stderr


def test_a_damaged_file_of_a_framework_matters_only_where_it_is_needed(jitfarm, releases):
    framework = jitfarm.folder / "framework"
    framework.mkdir()
    for assembly in releases(10).framework.glob("*.dll"):
        (framework / assembly.name).symlink_to(assembly)
    cut = framework / "System.Net.Sockets.dll"
    image = cut.read_bytes()
    cut.unlink()
    cut.write_bytes(image[: len(image) // 2])

    out = jitfarm.diff(*X64, "--assembly", "System.Net.Mail", framework, status=2)
    assert f"needs {cut}, but it is damaged or cut short" in out.process.stderr
    assert jitfarm.diff(*X64, *GATE, "--assembly", TINY, framework).rows(status="same")


def test_assemblies_in_subfolders_are_named(jitfarm, releases, built):
    tree = jitfarm.folder / "tree"
    (tree / "deep/er").mkdir(parents=True)
    shutil.copy(built / "old-units/Units.dll", tree / "deep/er/Deeper.dll")
    shutil.copy(releases(10).assembly("System.Runtime"), tree / "deep/NoCode.dll")
    (tree / "deep/loop").symlink_to(tree)
    refused = jitfarm.diff(*X64, tree, status=2).process.stderr
    assert "only 1 assembly in a subfolder (deep/er/Deeper.dll)" in refused

    shutil.copy(built / "units/Units.dll", tree)
    shutil.copy(releases(10).assembly(TINY), tree / "deep")
    out = jitfarm.diff(*X64, tree)
    left_out = f"leaves out 2 assemblies in subfolders (deep/{TINY}.dll, deep/er/Deeper.dll)"
    assert left_out in warnings(out) and "Deeper.dll" in out.markdown

    assert "leaves out" not in warnings(jitfarm.diff(*X64, "--assembly", "Units", tree))
    out = jitfarm.diff(*X64, tree, tree / "deep", tree / "deep/er")
    assert "leaves out" not in warnings(out)
    assert {row["file"] for row in out.rows()} == {"Units.dll", f"{TINY}.dll", "Deeper.dll"}
