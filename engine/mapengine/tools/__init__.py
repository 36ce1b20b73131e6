"""The commands that help an author: explain, diff, init, copy and reverse."""
