; Installs for one user, so that no administrator is needed.
; The build defines BUNDLE, ICON, OUTPUT, VERSION and KILOBYTES.

Unicode true
; Wine is often installed for 64 bits alone. NSIS for Windows makes only 32-bit installers, which Windows runs.
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
SetCompressor /SOLID lzma
SetCompressorDictSize 16
RequestExecutionLevel user
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh
!include WinMessages.nsh
!include WordFunc.nsh

!define WINDOW "$INSTDIR\footwall.exe"
!define COMMAND "$INSTDIR\footwall.com"
!define LIBRARIES "$INSTDIR\footwall-libraries"
!define CLASSES "Software\Classes"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Footwall"

Name "Footwall"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Footwall"
InstallDirRegKey HKCU "${LISTING}" InstallLocation
BrandingText "Footwall ${VERSION}"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

LangString Project ${LANG_ENGLISH} "Footwall project"
LangString Project ${LANG_SIMPCHINESE} "Footwall 项目"
LangString Running ${LANG_ENGLISH} "Footwall is running. Save your work and close it, then retry."
LangString Running ${LANG_SIMPCHINESE} "Footwall 正在运行。请保存并关闭，然后重试。"
LangString LongPath ${LANG_ENGLISH} "Your PATH is too long to be edited safely, and stays as it is. For the command line, add $INSTDIR to it."
LangString LongPath ${LANG_SIMPCHINESE} "PATH 过长，无法安全修改，因此保持原样。如需使用命令行，请把 $INSTDIR 加入其中。"

; A running program cannot be opened for writing.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "${program}"
    ClearErrors
    FileOpen $0 "${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY`
      Abort
    ${EndIf}
  ${Loop}
!macroend

; Only what the installer wrote, so that projects saved in this folder stay.
!macro RemoveProgram
  !insertmacro WaitUntilClosed "${WINDOW}"
  !insertmacro WaitUntilClosed "${COMMAND}"
  RMDir /r "${LIBRARIES}"
  Delete "${WINDOW}"
  Delete "${COMMAND}"
  Delete "$INSTDIR\footwall.pkg"
!macroend

; $1 becomes the user's PATH without this folder, and $2 says whether it can be written back with the folder.
; -2147483647 is HKCU. NSIS cuts a long string short, which would lose the rest of the PATH.
!macro ReadPath
  System::Call 'advapi32::RegGetValueW(p -2147483647, w "Environment", w "Path", i 0x1000FFFF, p 0, p 0, *i 0 r2)'
  StrLen $3 "$INSTDIR"
  IntOp $2 $2 / 2
  IntOp $2 $2 + $3
  IntOp $2 $2 + 8
  ${If} $2 < ${NSIS_MAX_STRLEN}
    StrCpy $2 fits
    ReadRegStr $1 HKCU Environment Path
    ${WordReplace} ";$1;" ";$INSTDIR;" ";" "+" $1
    StrCpy $1 $1 -1 1
  ${EndIf}
!macroend

!macro TellWindows
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall-footwall.exe"

  ; The shortcut starts in the current output folder, where file dialogs would open.
  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Footwall.lnk" "${WINDOW}"

  WriteRegStr HKCU "${CLASSES}\.footwall" "" Footwall.Project
  WriteRegStr HKCU "${CLASSES}\Footwall.Project" "" "$(Project)"
  WriteRegStr HKCU "${CLASSES}\Footwall.Project\DefaultIcon" "" '"${WINDOW}",0'
  WriteRegStr HKCU "${CLASSES}\Footwall.Project\shell\open\command" "" '"${WINDOW}" "%1"'

  WriteRegStr HKCU "${LISTING}" DisplayName Footwall
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall-footwall.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\uninstall-footwall.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1

  !insertmacro ReadPath
  ${If} $2 != fits
    MessageBox MB_OK|MB_ICONINFORMATION "$(LongPath)" /SD IDOK
  ${ElseIf} $1 == ""
    WriteRegExpandStr HKCU Environment Path "$INSTDIR"
  ${Else}
    WriteRegExpandStr HKCU Environment Path "$1;$INSTDIR"
  ${EndIf}
  !insertmacro TellWindows
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall-footwall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Footwall.lnk"
  DeleteRegKey HKCU "${CLASSES}\.footwall"
  DeleteRegKey HKCU "${CLASSES}\Footwall.Project"
  DeleteRegKey HKCU "${LISTING}"

  !insertmacro ReadPath
  ${If} $2 == fits
    WriteRegExpandStr HKCU Environment Path $1
  ${EndIf}
  !insertmacro TellWindows
SectionEnd
