# Run by packaging/build.py, which has copied the packages and drawn the icon.
import sys
from pathlib import Path

sys.path.append(str(Path(SPECPATH).parent))

import contents
import licences
import macos
import product

analysis = Analysis(
    ["start_window.py", "start_command.py"],
    pathex=[str(product.SOURCE)],
    hiddenimports=contents.own_modules(),
    datas=contents.own_data(),
    excludes=contents.unused_modules(),
    hooksconfig={"matplotlib": {"backends": ["agg", "pdf", "svg"]}},
    noarchive=True,  # an archive of modules would be built into each of the two programs
)
contents.refuse_lost_imports(Path(WARNFILE))
analysis.exclude_system_libraries(contents.CARRIED_SYSTEM_LIBRARIES)
binaries, datas = contents.used(analysis.binaries), contents.used(analysis.datas)
notices = licences.write(source for name, source, kind in binaries)
modules = PYZ(analysis.pure)


def program(name, script, console):
    return EXE(
        modules,
        contents.scripts(analysis.scripts, script, with_qt=not console),
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else str(product.ICON),
        exclude_binaries=True,
        upx=False,
    )


folder = COLLECT(
    program("roc-explorer", "start_window", console=False),
    program("roccore", "start_command", console=True),
    binaries,
    datas,
    [(notices.name, str(notices), "DATA")],
    name=product.NAME,
    upx=False,
)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=macos.APP.name,
        icon=str(product.ICON),
        version=product.VERSION,
        bundle_identifier=macos.IDENTIFIER,
        info_plist=macos.properties(),
    )
