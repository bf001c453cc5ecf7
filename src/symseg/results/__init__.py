"""What a user gets: tables, pictures, pages and marked copies."""
