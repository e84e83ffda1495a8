# The frozen desktop build: pyinstaller packaging/sketchdesk.spec
import shutil
import sys
from importlib.metadata import version
from io import BytesIO
from pathlib import Path

import resvg_py
from PIL import Image
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE = Path(SPECPATH)
ROOT = HERE.parent
RESOURCES = ROOT / "resources" / "sketchdesk_resources"
GPL_ONLY = ("Charts", "DataVisualization", "Graphs", "Grpc", "HttpServer", "Lottie", "NetworkAuth", "QmlCompiler")
GPL_ONLY += ("Quick3D", "QuickTimeline", "VirtualKeyboard", "WaylandCompositor")
# Qt's virtual keyboard is GPL-only and brings Qt Quick with it. The window uses widgets alone.
UNWANTED = [f"qt{prefix}{name}".lower() for name in (*GPL_ONLY, "Quick", "Qml") for prefix in ("", "6")]
UNWANTED += ["libreadline", "torch/bin/test", "torch/test/", "torch/include/"]
LAZY = "skimage", "_skimage2"  # they find their modules through stubs, which PyInstaller's hooks do not all know

icon = Path(workpath) / "sketchdesk.png"  # PyInstaller converts it for Windows and macOS
Image.open(BytesIO(bytes(resvg_py.svg_to_bytes(svg_path=str(RESOURCES / "icons/sketchdesk.svg"), width=512)))).save(
    icon
)

analysis = Analysis(
    [str(HERE / "frozen.py")],
    pathex=[str(ROOT), str(ROOT / "training"), str(ROOT / "resources")],
    datas=[
        *((str(RESOURCES / name), f"sketchdesk_resources/{name}") for name in ("models", "samples", "icons")),
        *copy_metadata("sketchdesk", recursive=True),  # the version, and every library's licence
        (str(ROOT / "docs" / "*.md"), "docs"),  # the manual
        *collect_data_files("qtawesome"),
        *(file for name in LAZY for file in collect_data_files(name, includes=["**/*.pyi", "morphology/*.npy"])),
    ],
    hiddenimports=[module for name in LAZY for module in collect_submodules(name, lambda each: "test" not in each)],
    excludes=[
        "pillow_heif",
        "readline",
        "transformers",
        "torchvision",
        "tkinter",
        "pytest",
        "hypothesis",
        "mypy",
        "matplotlib",
    ],
)
for table in (analysis.binaries, analysis.datas):
    table[:] = [entry for entry in table if not any(word in Path(entry[0]).as_posix().lower() for word in UNWANTED)]
# A Python that brings its own libraries needs those, and not the system's older ones that Qt was found to use.
for index, (name, _, kind) in enumerate(analysis.binaries):
    if (own := Path(sys.base_prefix, "lib", name)).is_file() and kind == "BINARY":
        analysis.binaries[index] = name, str(own), kind

code = PYZ(analysis.pure)
# On Windows a program has a console or none, so the window and the command are two programs there.
programs = {"sketchdesk": True} | ({"sketchdesk-window": False} if sys.platform == "win32" else {})
folder = COLLECT(
    *(
        EXE(
            code,
            analysis.scripts,
            exclude_binaries=True,
            name=name,
            console=console and sys.platform != "darwin",
            icon=str(icon),
        )
        for name, console in programs.items()
    ),
    analysis.binaries,
    analysis.datas,
    name="sketchdesk",
)

if sys.platform == "darwin":
    # macOS knows no type for .ora. The bundle imports the one that Krita uses, so that either can open such a file.
    openraster = {
        "UTTypeIdentifier": "org.krita.openraster",
        "UTTypeDescription": "OpenRaster drawing",
        "UTTypeConformsTo": ["public.image", "public.data"],
        "UTTypeTagSpecification": {"public.filename-extension": ["ora"], "public.mime-type": ["image/openraster"]},
    }
    opens = [
        {"CFBundleTypeName": name, "CFBundleTypeRole": role, "LSHandlerRank": rank, "LSItemContentTypes": types}
        for name, role, rank, types in (
            ("OpenRaster drawing", "Editor", "Default", [openraster["UTTypeIdentifier"]]),
            ("Scan", "Viewer", "Alternate", ["public.image", "com.adobe.pdf", "public.folder"]),
        )
    ]
    BUNDLE(
        folder,
        name="SketchDesk.app",
        icon=str(icon),
        version=version("sketchdesk"),
        info_plist={"CFBundleDocumentTypes": opens, "UTImportedTypeDeclarations": [openraster]},
    )
elif sys.platform == "linux":
    for file in (HERE / "sketchdesk.desktop", HERE / "install.sh", RESOURCES / "icons/sketchdesk.svg"):
        shutil.copy(file, Path(DISTPATH) / "sketchdesk")
