"""The pack manager and the pack editor."""
