"""The replication report: each article's claims, beside what we measure."""
