"""MUNIT (Huang et al., 2018), which gives synthetic roughs the texture of real ones."""
