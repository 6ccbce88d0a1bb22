; The installer for Windows. bundle.py runs this in build/, and gives it VERSION.
; It installs for one user, so it needs no administrator. The user's own files are elsewhere, and are never touched.

Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!define NAME "Nimble Builder"
!define PROGRAM "$INSTDIR\nimblebuilder.exe"
!define CLASSES "Software\Classes"
!define FILE_TYPE "NimbleBuilder.Character"
!define IN_SETTINGS "Software\Microsoft\Windows\CurrentVersion\Uninstall\NimbleBuilder"

Name "${NAME}"
OutFile "installer.exe"
InstallDir "$LOCALAPPDATA\Programs\${NAME}"
BrandingText "${NAME} ${VERSION}"

!include MUI2.nsh
!include Integration.nsh
!define MUI_ICON "nimblebuilder.ico"
!define MUI_UNICON "nimblebuilder.ico"
!define MUI_WELCOMEPAGE_TEXT "This puts ${NAME} ${VERSION} in your Start menu.$\n$\nAny characters that you have already stay as they are."
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes ${NAME}. Your characters, parties and packs stay."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows does not let a program that is running be deleted.
!macro RemoveProgram
  try_again:
  ClearErrors
  Delete "${PROGRAM}"
  ${If} ${Errors}
    MessageBox MB_RETRYCANCEL "${NAME} is open. Close it, and try again." /SD IDCANCEL IDRETRY try_again
    Abort
  ${EndIf}
  RMDir /r "$INSTDIR\_internal"
  RMDir /r "$INSTDIR\licences"
!macroend

Section Install
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "archive\NimbleBuilder-${VERSION}\*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  CreateShortcut "$SMPROGRAMS\${NAME}.lnk" "${PROGRAM}"

  ; A .nimble file opens with a double-click. The others are other programs' too, so they only gain "Open with".
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "${NAME} character"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${PROGRAM},0"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open" "FriendlyAppName" "${NAME}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" '"${PROGRAM}" "%1"'
  WriteRegStr HKCU "${CLASSES}\.nimble" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${CLASSES}\.json\OpenWithProgids" "${FILE_TYPE}" ""
  WriteRegStr HKCU "${CLASSES}\.dnd5e\OpenWithProgids" "${FILE_TYPE}" ""
  ${NotifyShell_AssocChanged}

  WriteRegStr HKCU "${IN_SETTINGS}" "DisplayName" "${NAME}"
  WriteRegStr HKCU "${IN_SETTINGS}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${IN_SETTINGS}" "DisplayIcon" "${PROGRAM}"
  WriteRegStr HKCU "${IN_SETTINGS}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${IN_SETTINGS}" "NoModify" 1
  WriteRegDWORD HKCU "${IN_SETTINGS}" "NoRepair" 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\Uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\${NAME}.lnk"

  ReadRegStr $0 HKCU "${CLASSES}\.nimble" ""
  ${If} $0 == "${FILE_TYPE}"
    DeleteRegKey HKCU "${CLASSES}\.nimble"
  ${EndIf}
  DeleteRegValue HKCU "${CLASSES}\.json\OpenWithProgids" "${FILE_TYPE}"
  DeleteRegValue HKCU "${CLASSES}\.dnd5e\OpenWithProgids" "${FILE_TYPE}"
  DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
  DeleteRegKey HKCU "${IN_SETTINGS}"
  ${NotifyShell_AssocChanged}
SectionEnd
