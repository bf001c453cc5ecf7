"""Music in rows, on a staff or as a piano roll, for pictures and pages to mark."""
