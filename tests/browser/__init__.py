"""Tests in a real Chromium. A worker starts it once, for this whole package."""
