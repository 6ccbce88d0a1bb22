/* Functions of Windows 10 that Wine 8 does not have. */
#include <windows.h>
#include <ntsecapi.h>

#define EXPORTED __declspec(dllexport)

/* Libraries that are written in Rust take their randomness from this. */
EXPORTED BOOL WINAPI ProcessPrng(PBYTE buffer, SIZE_T size) { return RtlGenRandom(buffer, (ULONG)size); }

/* Qt asks for the screen's color profile, and does without one. */
#define FAILING(name) EXPORTED INT_PTR name(void) { return FALSE; }
FAILING(CloseColorProfile)
FAILING(GetColorProfileFromHandle)
FAILING(OpenColorProfileW)
FAILING(WcsCreateIccProfile)
