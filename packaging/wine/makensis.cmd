@echo off
rem NSIS runs on the Linux side: run.py finds this note, runs it, and takes the note away.
echo %* > makensis-wanted
python -c "import os, time; all(os.path.exists('makensis-wanted') and not time.sleep(1) for _ in range(900))"
