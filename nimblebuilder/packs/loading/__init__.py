"""From files on disk to a `Library`: reading, migrating, caching, and merging packs into catalogs."""
