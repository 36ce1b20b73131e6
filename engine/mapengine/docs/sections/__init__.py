"""The sections of a review. Each module builds the blocks of one section."""
