; Filled in by packaging/windows.py. It writes only to the user's own folders and registry, so it needs no administrator.
Unicode true
; Debian's NSIS can make a 64-bit installer, which is the only kind that a 64-bit Wine runs.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "@product"
OutFile "@installer"
InstallDir "$LOCALAPPDATA\Programs\@product"

!define PROGRAM "$INSTDIR\@{name}.exe"
!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\@name"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!include MUI2.nsh
!define MUI_ICON "@icon"
!define MUI_UNICON "@icon"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

!macro ForEachDataEnding action
@for_each_data_ending
!macroend

!macro Offer ending
  WriteRegStr HKCU "${CLASSES}\${ending}\OpenWithProgids" ROCExplorer.Data ""
!macroend

!macro Withdraw ending
  DeleteRegValue HKCU "${CLASSES}\${ending}\OpenWithProgids" ROCExplorer.Data
!macroend

!macro FileType key title
  WriteRegStr HKCU "${CLASSES}\${key}" "" "${title}"
  WriteRegStr HKCU "${CLASSES}\${key}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${key}\shell\open\command" "" '"${PROGRAM}" "%1"'
!macroend

; Windows does not delete a running program, so this stops before a copy in use is half removed.
!macro RemoveProgram
  retry:
  ClearErrors
  Delete "${PROGRAM}"
  IfErrors 0 removed
  MessageBox MB_RETRYCANCEL "Close @product, then try again." /SD IDCANCEL IDRETRY retry
  Abort
  removed:
  RMDir /r "$INSTDIR\_internal"
!macroend

!macro RefreshAssociations
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  ; An older version's modules would be found beside the new ones.
  IfFileExists "${PROGRAM}" 0 fresh
  !insertmacro RemoveProgram
  fresh:
  SetOutPath "$INSTDIR"
  File /r "@files"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\@{product}.lnk" "${PROGRAM}"

  !insertmacro FileType ROCExplorer.Project "@product project"
  !insertmacro FileType ROCExplorer.Data "Data file"
  WriteRegStr HKCU "${CLASSES}\@project_ending" "" ROCExplorer.Project
  WriteRegStr HKCU "${CLASSES}\Applications\@{name}.exe" FriendlyAppName "@product"
  !insertmacro ForEachDataEnding Offer
  !insertmacro RefreshAssociations

  WriteRegStr HKCU "${LISTING}" DisplayName "@product"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "@version"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${PROGRAM}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

; Files go by name, so that anything the user saved in the folder stays.
Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\roccore.exe"
  Delete "$INSTDIR\LICENCES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\@{product}.lnk"

  !insertmacro ForEachDataEnding Withdraw
  DeleteRegKey HKCU "${CLASSES}\@project_ending"
  DeleteRegKey HKCU "${CLASSES}\ROCExplorer.Project"
  DeleteRegKey HKCU "${CLASSES}\ROCExplorer.Data"
  DeleteRegKey HKCU "${CLASSES}\Applications\@{name}.exe"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro RefreshAssociations
SectionEnd
