"""The Windows installer, compiled by Inno Setup 6."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image
from product import DATA_ENDINGS, DIST, FOLDER, ICON, NAME, PRODUCT, PROJECT_ENDING, RELEASE, VERSION, WORK


def pack() -> list[Path]:
    homes = (r"%ProgramFiles(x86)%", "%ProgramFiles%", r"%LOCALAPPDATA%\Programs")
    usual = os.pathsep.join(os.path.expandvars(rf"{home}\Inno Setup 6") for home in homes)
    compiler = shutil.which("iscc") or shutil.which("iscc", path=usual)
    if not compiler:
        sys.exit("The installer needs Inno Setup 6. Install it with: winget install JRSoftware.InnoSetup")
    Image.open(ICON).save(ICON.with_suffix(".ico"))
    (path := WORK / f"{NAME}.iss").write_text(script(), "utf-8-sig")
    subprocess.run([compiler, "/Q", path], check=True)
    return [DIST / f"{RELEASE}-setup.exe"]


def script() -> str:
    program = rf"{{app}}\{NAME}.exe"
    classes = r'Root: HKA; Subkey: "Software\Classes'
    kinds = "\n".join(
        rf"""{classes}\ROCExplorer.{kind}"; ValueType: string; ValueData: "{title}"; Flags: uninsdeletekey
{classes}\ROCExplorer.{kind}\DefaultIcon"; ValueType: string; ValueData: "{program},0"
{classes}\ROCExplorer.{kind}\shell\open\command"; ValueType: string; ValueData: {_quoted(f'"{program}" "%1"')}"""
        for kind, title in (("Project", f"{PRODUCT} project"), ("Data", "Data file"))
    )
    open_with = "\n".join(
        rf'{classes}\{ending}\OpenWithProgids"; ValueType: string; ValueName: "ROCExplorer.Data"; ValueData: ""; '
        "Flags: uninsdeletevalue"
        for ending in DATA_ENDINGS
    )
    friendly_name = f'ValueType: string; ValueName: "FriendlyAppName"; ValueData: "{PRODUCT}"'
    return rf"""[Setup]
AppId={NAME}
AppName={PRODUCT}
AppVersion={VERSION}
DefaultDirName={{autopf}}\{PRODUCT}
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
SetupIconFile={ICON.with_suffix(".ico")}
UninstallDisplayIcon={program}
OutputDir={DIST}
OutputBaseFilename={RELEASE}-setup
SolidCompression=yes
WizardStyle=modern

[InstallDelete]
; An older version's modules would be found beside the new ones.
Type: filesandordirs; Name: "{{app}}\_internal"

[Files]
Source: "{FOLDER}\*"; DestDir: "{{app}}"; Flags: ignoreversion recursesubdirs

[Icons]
Name: "{{autoprograms}}\{PRODUCT}"; Filename: "{program}"

[Registry]
{kinds}
{classes}\{PROJECT_ENDING}"; ValueType: string; ValueData: "ROCExplorer.Project"; Flags: uninsdeletevalue
{classes}\Applications\{NAME}.exe"; {friendly_name}; Flags: uninsdeletekey
{open_with}

[Run]
Filename: "{program}"; Description: "{{cm:LaunchProgram,{PRODUCT}}}"; Flags: nowait postinstall skipifsilent
"""


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
