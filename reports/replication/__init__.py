"""The measurements behind replication.qmd: each article's claims, beside what we find."""
